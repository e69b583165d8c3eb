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
