// Package pgbouncer tests the gateway behind PgBouncer in transaction mode.
package pgbouncer
