package store

import (
	"context"
	"database/sql"
)

// Usage sums up one tool's records in one hour. Hour and Duration are in microseconds.
type Usage struct {
	Hour                                     int64
	Tool                                     string
	Calls, Failures, Repairs, Runs, Duration int64
}

const (
	usageColumns = "hour, tool, calls, failures, repairs, runs, duration"
	sumUsage     = ` ON CONFLICT (hour, tool) DO UPDATE SET calls = u.calls + excluded.calls, failures = u.failures + excluded.failures,
		repairs = u.repairs + excluded.repairs, runs = u.runs + excluded.runs, duration = u.duration + excluded.duration`
	addUsage = "INSERT INTO helve_usage AS u (" + usageColumns + ") VALUES ($1, $2, $3, $4, $5, $6, $7)" + sumUsage
)

func (u Usage) values() []any {
	return []any{u.Hour, u.Tool, u.Calls, u.Failures, u.Repairs, u.Runs, u.Duration}
}

// Usage returns the sums from an hour on, oldest first.
func (db *DB) Usage(ctx context.Context, hour int64) ([]Usage, error) {
	scan := func(rows *sql.Rows) (u Usage, err error) {
		err = rows.Scan(&u.Hour, &u.Tool, &u.Calls, &u.Failures, &u.Repairs, &u.Runs, &u.Duration)
		return u, err
	}
	return query(ctx, db, scan, "SELECT "+usageColumns+" FROM helve_usage WHERE hour >= $1 ORDER BY hour, tool", hour)
}
