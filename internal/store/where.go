package store

import (
	"context"
	"fmt"
	"math"
	"strings"
)

// where builds the conditions of a query.
type where struct {
	conditions []condition
	args       []any
}

type condition struct {
	text    string // with ? for each argument
	args    []any
	indexed bool // text starts with a column that has an index
}

// and adds a condition, in which each ? stands for an argument.
func (w *where) and(text string, args ...any) { w.add(condition{text, args, false}) }

// indexed adds a condition that starts with a column which has an index.
func (w *where) indexed(text string, args ...any) { w.add(condition{text, args, true}) }

// equal adds such a condition for one value, unless the value is empty.
func (w *where) equal(column, value string) {
	if value != "" {
		w.indexed(column+" = ?", Clean(value))
	}
}

// equalSparse is equal for a column whose index leaves out the rows in which it is empty.
func (w *where) equalSparse(column, value string) {
	if value != "" {
		w.indexed(column+" = ? AND "+column+" <> ''", Clean(value))
	}
}

func (w *where) add(c condition) {
	w.conditions = append(w.conditions, c)
	w.args = append(w.args, c.args...)
}

// String returns the WHERE clause, with a space before it.
func (w *where) String() string {
	clause := ""
	joint := " WHERE "
	for _, c := range w.conditions {
		clause += joint + c.text
		joint = " AND "
	}
	for i := range w.args {
		clause = strings.Replace(clause, "?", fmt.Sprint("$", i+1), 1)
	}
	return clause
}

// narrow has a query use the index that picks the fewest rows of a table with a seq.
//
// SQLite has no statistics, and would as soon read a million rows for the commonest value
// as ten for the rarest. So each index is sampled: the further back its newest entries
// reach, the rarer the value. PostgreSQL plans for itself.
func (db *DB) narrow(ctx context.Context, table string, w *where) error {
	var indexed []*condition
	for i := range w.conditions {
		if w.conditions[i].indexed {
			indexed = append(indexed, &w.conditions[i])
		}
	}
	if db.isPostgres() || len(indexed) < 2 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var best *condition
	fewest, furthest := math.MaxInt, int64(0)
	for _, c := range indexed {
		var count int
		var reach int64
		// #nosec G201 -- the table and the condition are this package's own, and values are arguments
		sample := fmt.Sprintf("SELECT count(*), coalesce(min(seq), 0) FROM (SELECT seq FROM %s WHERE %s ORDER BY seq DESC LIMIT 1000)", table, c.text)
		if err := db.reader.QueryRowContext(ctx, sample, c.args...).Scan(&count, &reach); err != nil {
			return err
		}
		if count < fewest || count == fewest && reach < furthest {
			best, fewest, furthest = c, count, reach
		}
	}
	for _, c := range indexed {
		if c != best {
			c.text = "+" + c.text // SQLite's way to rule an index out
		}
	}
	return nil
}
