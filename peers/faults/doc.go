// Package faults kills, freezes and disconnects real gateways while they work, and has
// the backend judge what they did. It needs Linux. With HELVE_POSTGRES set, it also starts
// a PostgreSQL server of its own, to crash.
//
//	go test -C peers ./faults -v -run Random -faults 1000 -seed 7 -timeout 1h
//
// The seed fixes the order of the faults and the plan of each call. Where a fault
// lands also depends on timing, so a failure may take several runs to come back.
package faults
