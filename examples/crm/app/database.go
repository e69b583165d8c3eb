package app

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"

	_ "modernc.org/sqlite" // the driver

	"github.com/helve/helve"
)

//go:embed schema.sql
var schema string

func open(ctx context.Context, path string) (*sql.DB, error) {
	if path == "" {
		return nil, errors.New("the CRM needs a database; give :memory: or the name of a file")
	}
	db, err := sql.Open("sqlite", path+"?_pragma=foreign_keys(1)&_pragma=busy_timeout(5000)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // a database in memory belongs to one connection
	err = transact(ctx, db, func(ctx context.Context, tx *sql.Tx) error {
		var version int
		if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil || version > 0 {
			return err
		}
		_, err := tx.ExecContext(ctx, schema)
		return err
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return db, nil
}

// transact keeps all of work's changes or none. It does not stop for a caller
// who leaves, since that could cost the connection, and with it a database in memory.
func transact(ctx context.Context, db *sql.DB, work func(context.Context, *sql.Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(ctx, tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// row is a record that lists where its columns go.
type row[T any] interface {
	*T
	columns() []any
}

// one runs a statement that gives one row, or else fails with sql.ErrNoRows.
func one[T any, R row[T]](ctx context.Context, db *sql.DB, statement string, args ...any) (record T, err error) {
	err = transact(ctx, db, func(ctx context.Context, tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, statement, args...).Scan(R(&record).columns()...)
	})
	return record, err
}

// list returns one page of the rows that a constant query selects.
func list[T any, R row[T]](ctx context.Context, db *sql.DB, p paging, query string, args ...any) (helve.Page[T], error) {
	page := helve.Page[T]{Items: []T{}, Page: p.page, Limit: p.limit}
	err := transact(ctx, db, func(ctx context.Context, tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, "SELECT count(*) FROM ("+query+")", args...).Scan(&page.Total); err != nil {
			return err
		}
		rows, err := tx.QueryContext(ctx, query+" LIMIT ? OFFSET ?", append(args, p.limit, (p.page-1)*p.limit)...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var record T
			if err := rows.Scan(R(&record).columns()...); err != nil {
				return err
			}
			page.Items = append(page.Items, record)
		}
		return rows.Err()
	})
	return page, err
}
