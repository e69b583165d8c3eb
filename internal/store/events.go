package store

import (
	"context"
	"database/sql"
)

// Event is enough of a record to count it.
type Event struct {
	Seq, At, Duration              int64
	Kind, Outcome, Tool, Operation string
	// DetailStart is the first 20 characters of the record's detail.
	DetailStart string
	// HasActor says that someone acted, and not Helve.
	HasActor bool
}

// Events returns the records that come before a number, newest first. One that is damaged
// has only its Seq.
func (db *DB) Events(ctx context.Context, before int64, limit int) ([]Event, error) {
	scan := func(rows *sql.Rows) (e Event, _ error) {
		err := rows.Scan(&e.Seq, &e.At, &e.Duration, &e.Kind, &e.Outcome, &e.Tool, &e.Operation, &e.DetailStart, &e.HasActor)
		if err != nil || !isTime(e.At) {
			return Event{Seq: e.Seq}, nil //nolint:nilerr // Verify reports it
		}
		return e, nil
	}
	return query(ctx, db, scan, `SELECT seq, at, duration, kind, outcome, tool, operation, substr(detail, 1, 20), actor <> ''
		FROM helve_audit WHERE seq < $1 ORDER BY seq DESC LIMIT $2`, before, limit)
}
