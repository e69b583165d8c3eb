package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"
)

// scanner reads one row.
type scanner[T any] func(*sql.Rows) (T, error)

// query returns what scan makes of each row of a query whose text is fixed. On an error
// it returns the rows before it too.
func query[T any](ctx context.Context, db *DB, scan scanner[T], text string, args ...any) ([]T, error) {
	if db.isPostgres() { // whose driver prepares statements by itself
		return queryOn(ctx, db.reader, scan, text, args...)
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	prepared, err := db.prepareRead(ctx, text)
	if err != nil {
		return nil, err
	}
	rows, err := prepared.QueryContext(ctx, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	return collect(rows, scan)
}

func (db *DB) prepareRead(ctx context.Context, text string) (*sql.Stmt, error) {
	if known, ok := db.prepared.Load(text); ok {
		return known.(*sql.Stmt), nil
	}
	fresh, err := db.reader.PrepareContext(ctx, text)
	if err != nil {
		return nil, err
	}
	known, raced := db.prepared.LoadOrStore(text, fresh)
	if raced {
		fresh.Close()
	}
	return known.(*sql.Stmt), nil
}

// queryOn is query for a text that varies, or that writes.
func queryOn[T any](ctx context.Context, pool *sql.DB, scan scanner[T], text string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	rows, err := pool.QueryContext(ctx, text, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	return collect(rows, scan)
}

func collect[T any](rows *sql.Rows, scan scanner[T]) (all []T, _ error) {
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return all, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// first returns the first row of a query, or the zero value if it has none.
func first[T any](rows []T, err error) (row T, _ error) {
	if len(rows) > 0 {
		row = rows[0]
	}
	return row, err
}

// column scans a row of one column.
func column[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// among returns the test that a value is in the list which is argument number n. One
// argument for the whole list keeps the query's text the same for lists of any length.
func (db *DB) among(n int) string { return db.amongList("$" + strconv.Itoa(n)) }

// amongList is among for any placeholder.
func (db *DB) amongList(placeholder string) string {
	if db.isPostgres() {
		return " = ANY(" + placeholder + ")"
	}
	return " IN (SELECT value FROM json_each(" + placeholder + "))"
}

// list returns the argument for among.
func list[T string | int64](db *DB, values []T) any {
	if db.isPostgres() {
		return values
	}
	text, _ := json.Marshal(values) // strings and numbers always can be
	return string(text)
}
