#!/usr/bin/env bash
# Prints how many times faster each call in peers/paths is now than at an earlier commit:
# the median and the range over several runs, in each of which both are measured.
#   peers/versus.sh COMMIT [RUNS]
set -euo pipefail
cd "$(dirname "$0")/paths"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git -C ../.. archive "$1" | tar -x -C "$work"
cp -r . "$work/peers/paths"
(cd "$work/peers/paths" && go test -c -o "$work/before")
go test -c -o "$work/now"

measure() { "$work/$1" -test.run '^$' -test.bench Call -test.benchtime 0.2s | awk '/^BenchmarkCall/ { print $1, $3 }'; }
for _ in $(seq "${2:-7}"); do
	measure before >"$work/before.txt"
	measure now >"$work/now.txt"
	paste "$work/before.txt" "$work/now.txt"
done |
	awk '{ print $1, $2 / $4 }' |
	sort -k1,1 -k2,2g |
	awk '{ n[$1]++; v[$1, n[$1]] = $2 }
		END { for (k in n) printf "%s %.2f (%.2f to %.2f)\n", k, v[k, int((n[k] + 1) / 2)], v[k, 1], v[k, n[k]] }' | sort
