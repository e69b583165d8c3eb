package store

import (
	"context"
	"fmt"
	"math"
	"strings"
)

// Where builds the conditions of a query.
type Where struct {
	conditions []condition
	Args       []any
}

type condition struct {
	text    string // with ? for each argument
	args    []any
	indexed bool // text starts with a column that has an index
}

// And adds a condition, in which each ? stands for an argument.
func (w *Where) And(text string, args ...any) *Where { return w.add(condition{text, args, false}) }

// Indexed adds a test of a column, which [DB.Narrow] takes to have an index.
func (w *Where) Indexed(column, test string, args ...any) *Where {
	return w.add(condition{column + " " + test, args, true})
}

// Equal adds such a test for one value, unless the value is empty.
func (w *Where) Equal(column, value string) *Where {
	if value == "" {
		return w
	}
	return w.Indexed(column, "= ?", Clean(value))
}

func (w *Where) add(c condition) *Where {
	w.conditions, w.Args = append(w.conditions, c), append(w.Args, c.args...)
	return w
}

// String returns the WHERE clause, with a space before it.
func (w *Where) String() string {
	clause, joint := "", " WHERE "
	for _, c := range w.conditions {
		clause, joint = clause+joint+c.text, " AND "
	}
	for i := range w.Args {
		clause = strings.Replace(clause, "?", fmt.Sprint("$", i+1), 1)
	}
	return clause
}

// Narrow has a query use the index that picks the fewest rows of a table with a seq.
//
// SQLite has no statistics, and would as soon read a million rows for the commonest value
// as ten for the rarest. So each index is sampled: the further back its newest entries
// reach, the rarer the value. PostgreSQL plans for itself.
func (db *DB) Narrow(ctx context.Context, table string, w *Where) error {
	var indexed []*condition
	for i := range w.conditions {
		if w.conditions[i].indexed {
			indexed = append(indexed, &w.conditions[i])
		}
	}
	if db.listener != nil || len(indexed) < 2 {
		return nil
	}
	var best *condition
	fewest, furthest := math.MaxInt, int64(0)
	for _, c := range indexed {
		var count int
		var reach int64
		sample := fmt.Sprintf("SELECT count(*), coalesce(min(seq), 0) FROM (SELECT seq FROM %s WHERE %s ORDER BY seq DESC LIMIT 1000)", table, c.text)
		if err := db.QueryRowContext(ctx, sample, c.args...).Scan(&count, &reach); err != nil {
			return err
		}
		if count < fewest || count == fewest && reach < furthest {
			best, fewest, furthest = c, count, reach
		}
	}
	for _, c := range indexed {
		if c != best {
			c.text, c.indexed = "+"+c.text, false // SQLite's way to rule an index out
		}
	}
	return nil
}
