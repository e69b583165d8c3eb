package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// maxPageBytes ends a page of large rows early.
const maxPageBytes = 8 << 20

// OperationFilter picks operations. A field that is empty picks all.
type OperationFilter struct {
	States                             []string
	Principal, Tool, Conversation, Via string
	// Before is the Seq at which the previous page ended.
	Before int64
	// UpdatedBefore is a time.
	UpdatedBefore int64
	// Without leaves out the operations that have such a part.
	Without RecentPart
	Limit   int
}

// RecentPart describes a part by the start of its name, of an operation that has changed since a time.
type RecentPart struct {
	Prefix string
	Since  int64
}

func (f OperationFilter) where() *where {
	w := new(where)
	w.equal("principal", f.Principal)
	w.equal("tool", f.Tool)
	w.equalSparse("conversation", f.Conversation)
	if len(f.States) > 0 {
		var states []any
		for _, state := range f.States {
			states = append(states, Clean(state))
		}
		w.indexed("state IN (?"+strings.Repeat(", ?", len(states)-1)+")", states...)
	}
	if f.Via != "" {
		w.and("via = ?", Clean(f.Via))
	}
	if f.Before > 0 {
		w.and("seq < ?", f.Before)
	}
	if f.UpdatedBefore != 0 {
		w.and("updated_at < ?", f.UpdatedBefore)
	}
	if f.Without.Prefix != "" {
		const hasPart = "EXISTS (SELECT 1 FROM helve_parts WHERE operation = helve_ops.id AND name LIKE ?)"
		w.and("NOT (updated_at >= ? AND "+hasPart+")", f.Without.Since, f.Without.Prefix+"%")
	}
	return w
}

// Operations returns a page of operations, newest first, each with the named part. It ends
// at the limit or at 8 MiB. Next is the Before of the following page, or 0 after the last.
func (db *DB) Operations(ctx context.Context, f OperationFilter, part string) (_ []*Operation, next int64, _ error) {
	w := f.where()
	if err := db.narrow(ctx, "helve_ops", w); err != nil {
		return nil, 0, err
	}
	page, cut, err := db.page(ctx, fmt.Sprintf("SELECT seq, size FROM helve_ops%s ORDER BY seq DESC LIMIT %d", w, f.Limit), w.args...)
	if err != nil || page == nil {
		return nil, 0, err
	}
	if cut || len(page) == f.Limit {
		next = page[len(page)-1]
	}
	found, err := query(ctx, db, scanWithPart, withParts+"p.name = $1 WHERE o.seq"+db.among(2)+" ORDER BY o.seq DESC", part, list(db, page))
	// An operation can have moved on between the two queries.
	if len(f.States) > 0 {
		found = slices.DeleteFunc(found, func(op *Operation) bool { return !slices.Contains(f.States, op.State) })
	}
	return found, next, err
}

// page runs a query for the numbers and sizes of rows, and returns the numbers of as many
// as fit a page. It reports whether it left any out.
func (db *DB) page(ctx context.Context, text string, args ...any) (seqs []int64, cut bool, _ error) {
	type sized struct{ seq, size int64 }
	scan := func(rows *sql.Rows) (row sized, err error) {
		err = rows.Scan(&row.seq, &row.size)
		return row, err
	}
	rows, err := queryOn(ctx, db.reader, scan, text, args...)
	var total int64
	for _, row := range rows {
		if total >= maxPageBytes {
			return seqs, true, err
		}
		seqs = append(seqs, row.seq)
		total += row.size
	}
	return seqs, false, err
}

// ExistingOperations returns those of the ids that belong to an operation.
func (db *DB) ExistingOperations(ctx context.Context, ids []string) ([]string, error) {
	return query(ctx, db, column[string], "SELECT id FROM helve_ops WHERE id"+db.among(1), list(db, ids))
}
