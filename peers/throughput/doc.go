// Package throughput measures real gateways through the REST API, with every commit
// synced and logs sent to /dev/null. It needs Linux, and HELVE_POSTGRES for some rows.
//
//	go test -C peers ./throughput -bench Rate -benchtime 3x -timeout 1h
//	go test -C peers ./throughput -bench Rate/R3/sqlite -benchtime 1x -duration 3s -alone
//	go test -C peers ./throughput -bench 'SlowWrites|Waiters|Memory' -benchtime 1x
//
// BenchmarkRate compares this tree with an earlier commit. Each iteration runs one and
// then the other, each on a new database. The other benchmarks measure this tree alone.
package throughput
