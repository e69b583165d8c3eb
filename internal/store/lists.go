package store

import (
	"cmp"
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
	States                        []string
	Principal, Tool, Conversation string
	Tools                         []string
	Tenant                        *string
	Within                        *Reach
	// Before is the Seq at which the previous page ended.
	Before int64
	// UpdatedBefore is a time.
	UpdatedBefore int64
	// Without leaves out the operations that have such a part.
	Without RecentPart
	Limit   int
}

// Reach picks the operations that meet any one of its conditions.
type Reach struct {
	Principal string
	// Approvers are values of that column. WithoutApprovers adds the empty one.
	Approvers        []string
	WithoutApprovers bool
}

// RecentPart describes a part by the start of its name, of an operation that has changed since a time.
type RecentPart struct {
	Prefix string
	Since  int64
}

// alternatives returns conditions of which an operation must meet one. Each is served by one
// index, in the order of the list, which the same conditions joined by OR would not be.
func (db *DB) alternatives(f OperationFilter) (all []*where) {
	if f.Within == nil {
		return []*where{db.operationsWhere(f, "")}
	}
	// An index is in that order only within one state.
	if states := f.States; len(states) > 1 {
		for _, state := range states {
			f.States = []string{state}
			all = append(all, db.alternatives(f)...)
		}
		return all
	}
	all = append(all, db.operationsWhere(f, "principal = ?", Clean(f.Within.Principal)))
	for _, groups := range f.Within.Approvers {
		all = append(all, db.operationsWhere(f, "approvers = ? AND approvers <> ''", groups))
	}
	if f.Within.WithoutApprovers {
		w := db.operationsWhere(f, "")
		w.and("approvers = ''")
		all = append(all, w)
	}
	return all
}

// operationsWhere returns the conditions of a filter. A leading one, if given, is about a
// column that shares an index with the state.
func (db *DB) operationsWhere(f OperationFilter, leading string, args ...any) *where {
	var together []string
	if leading != "" {
		together = append(together, leading)
	}
	if len(f.States) > 0 {
		together = append(together, "state IN (?"+strings.Repeat(", ?", len(f.States)-1)+")")
		for _, state := range f.States {
			args = append(args, Clean(state))
		}
	}
	w := new(where)
	if together != nil {
		w.indexed(strings.Join(together, " AND "), args...)
	}
	w.equal("principal", f.Principal)
	w.equal("tool", f.Tool)
	w.equalSparse("conversation", f.Conversation)
	if len(f.Tools) > 0 {
		w.indexed("tool"+db.amongList("?"), list(db, f.Tools))
	}
	if f.Tenant != nil && *f.Tenant == "" {
		w.and("tenant = ''")
	} else if f.Tenant != nil {
		w.equalSparse("tenant", *f.Tenant)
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
	page, cut, err := db.operationsPage(ctx, f)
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

// operationsPage is page for the newest operations that a filter picks.
func (db *DB) operationsPage(ctx context.Context, f OperationFilter) (seqs []int64, cut bool, _ error) {
	var rows []sized
	for _, w := range db.alternatives(f) {
		if err := db.narrow(ctx, "helve_ops", w); err != nil {
			return nil, false, err
		}
		text := fmt.Sprintf("SELECT seq, size FROM helve_ops%s ORDER BY seq DESC LIMIT %d", w, f.Limit)
		more, err := queryOn(ctx, db.reader, scanSized, text, w.args...)
		if err != nil {
			return nil, false, err
		}
		rows = append(rows, more...)
	}
	slices.SortFunc(rows, func(a, b sized) int { return cmp.Compare(b.seq, a.seq) })
	rows = slices.CompactFunc(rows, func(a, b sized) bool { return a.seq == b.seq })
	seqs, cut = fitPage(rows[:min(len(rows), f.Limit)])
	return seqs, cut, nil
}

// sized is the number of a row, with its size in bytes.
type sized struct{ seq, size int64 }

func scanSized(rows *sql.Rows) (row sized, err error) {
	err = rows.Scan(&row.seq, &row.size)
	return row, err
}

// page runs a query for the numbers and sizes of rows, and returns the numbers of as many
// as fit a page. It reports whether it left any out.
func (db *DB) page(ctx context.Context, text string, args ...any) (seqs []int64, cut bool, _ error) {
	rows, err := queryOn(ctx, db.reader, scanSized, text, args...)
	seqs, cut = fitPage(rows)
	return seqs, cut, err
}

func fitPage(rows []sized) (seqs []int64, cut bool) {
	var total int64
	for _, row := range rows {
		if total >= maxPageBytes {
			return seqs, true
		}
		seqs = append(seqs, row.seq)
		total += row.size
	}
	return seqs, false
}

// ApproversInUse returns each value that the column of that name has. It steps from one to
// the next in the index, so it costs no more for a million operations than for ten.
func (db *DB) ApproversInUse(ctx context.Context) ([]string, error) {
	return query(ctx, db, column[string], `WITH RECURSIVE used (approvers) AS (
		SELECT min(approvers) FROM helve_ops WHERE approvers <> ''
		UNION ALL
		SELECT (SELECT min(o.approvers) FROM helve_ops o WHERE o.approvers <> '' AND o.approvers > used.approvers)
		FROM used WHERE used.approvers IS NOT NULL
	) SELECT approvers FROM used WHERE approvers IS NOT NULL`)
}

// ExistingOperations returns those of the ids that belong to an operation.
func (db *DB) ExistingOperations(ctx context.Context, ids []string) ([]string, error) {
	return query(ctx, db, column[string], "SELECT id FROM helve_ops WHERE id"+db.among(1), list(db, ids))
}
