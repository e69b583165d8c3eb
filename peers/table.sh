#!/usr/bin/env bash
# Prints a table of docs/performance.md: for each cell, the median and the range of
# its ratios over several runs, in each of which all libraries are measured.
#   peers/table.sh dispatch|mcphttp [RUNS]
set -euo pipefail
cd "$(dirname "$0")/$1"
for _ in $(seq "${2:-7}"); do go test -run '^$' -bench Call -benchtime 0.5s; done |
	awk '/^BenchmarkCall/ {
		sub(/-[0-9]+$/, "", $1)
		for (i = 4; i <= NF; i += 2) if ($i ~ /^(ns\/op|calls\/s|x-)/) figure = $(i - 1) " " $i
		print $1, figure
	}' |
	sort -k1,1 -k2,2g |
	awk '{ n[$1]++; v[$1, n[$1]] = $2; unit[$1] = $3 }
		END { for (k in n) print k, v[k, int((n[k] + 1) / 2)], unit[k], "(" v[k, 1], "to", v[k, n[k]] ")" }' | sort
