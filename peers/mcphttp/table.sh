#!/usr/bin/env bash
# Prints the MCP table of docs/performance.md: for each cell, the median of its
# ratios over several runs, in each of which all libraries are measured.
set -euo pipefail
cd "$(dirname "$0")"
for _ in $(seq "${1:-9}"); do go test -run '^$' -bench Call -benchtime 0.5s; done |
	awk '/^BenchmarkCall/ { sub(/-[0-9]+$/, "", $1); print $1, ($8 == "x-go-sdk" ? $7 " x" : $5 " calls/s") }' |
	sort -k1,1 -k2,2g |
	awk '{ n[$1]++; v[$1, n[$1]] = $2; unit[$1] = $3 }
		END { for (k in n) print k, v[k, int((n[k] + 1) / 2)], unit[k], "(" v[k, 1], "to", v[k, n[k]] ")" }' | sort
