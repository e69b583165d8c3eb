package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
)

// MaxOutlines is the most that [DB.Outlines] returns.
const MaxOutlines = 10_000

// Outline is enough of an operation to count it and to sort it into lists. It is read from
// columns that are not authenticated, so nothing may be decided by it.
type Outline struct {
	Seq                           int64
	Principal, Tool, Conversation string
}

// Outlines returns the oldest operations that a filter picks, oldest first.
func (db *DB) Outlines(ctx context.Context, f OperationFilter) (all []Outline, _ error) {
	scan := func(rows *sql.Rows) (o Outline, err error) {
		err = rows.Scan(&o.Seq, &o.Principal, &o.Tool, &o.Conversation)
		return o, err
	}
	for _, w := range db.alternatives(f) {
		if err := db.narrow(ctx, "helve_ops", w); err != nil {
			return nil, err
		}
		text := fmt.Sprintf("SELECT seq, principal, tool, conversation FROM helve_ops%s ORDER BY seq LIMIT %d", w, MaxOutlines)
		more, err := queryOn(ctx, db.reader, scan, text, w.args...)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	slices.SortFunc(all, func(a, b Outline) int { return cmp.Compare(a.Seq, b.Seq) })
	all = slices.Compact(all)
	return all[:min(len(all), MaxOutlines)], nil
}

// Event is enough of a record to count it.
type Event struct {
	Seq, At, Duration              int64
	Kind, Outcome, Tool, Operation string
	// HasActor says that someone acted, and not Helve.
	HasActor bool
}

// Events returns the records that come before a number, newest first. One that is damaged
// has only its Seq.
func (db *DB) Events(ctx context.Context, before int64, limit int) ([]Event, error) {
	scan := func(rows *sql.Rows) (e Event, _ error) {
		err := rows.Scan(&e.Seq, &e.At, &e.Duration, &e.Kind, &e.Outcome, &e.Tool, &e.Operation, &e.HasActor)
		if err != nil || !isTime(e.At) {
			return Event{Seq: e.Seq}, nil //nolint:nilerr // Verify reports it
		}
		return e, nil
	}
	return query(ctx, db, scan, `SELECT seq, at, duration, kind, outcome, tool, operation, actor <> ''
		FROM helve_audit WHERE seq < $1 ORDER BY seq DESC LIMIT $2`, before, limit)
}
