package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// Where builds the conditions of a query.
type Where struct {
	conditions []string
	Args       []any
}

// And adds a condition, in which each ? stands for an argument.
func (w *Where) And(condition string, args ...any) *Where {
	for _, arg := range args {
		w.Args = append(w.Args, arg)
		condition = strings.Replace(condition, "?", fmt.Sprint("$", len(w.Args)), 1)
	}
	w.conditions = append(w.conditions, condition)
	return w
}

// Equal adds a condition on a column, unless the value is empty.
func (w *Where) Equal(column, value string) *Where {
	if value == "" {
		return w
	}
	return w.And(column+" = ?", Clean(value))
}

// String returns the WHERE clause, with a space before it.
func (w *Where) String() string {
	if w.conditions == nil {
		return ""
	}
	return " WHERE " + strings.Join(w.conditions, " AND ")
}

// Clean returns text as both databases keep it: valid UTF-8 without NUL.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// All returns what scan makes of each row. On an error it returns the rows before it too.
func All[T any](ctx context.Context, q Querier, scan func(*sql.Rows) (T, error), query string, args ...any) (all []T, _ error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return all, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// One scans a row of one column.
func One[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// Placeholders returns the rows of a VALUES clause.
func (db *DB) Placeholders(rows, columns int) string {
	all := make([]string, rows)
	for row := range all {
		marks := make([]string, columns)
		for column := range marks {
			if marks[column] = "?"; db.listener != nil { // SQLite's driver binds these fastest
				marks[column] = fmt.Sprint("$", row*columns+column+1)
			}
		}
		all[row] = "(" + strings.Join(marks, ",") + ")"
	}
	return strings.Join(all, ",")
}
