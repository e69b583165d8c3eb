package store

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
)

// Insert adds rows to a table, which is named with its columns. SQLite is quickest with
// one prepared row, and PostgreSQL with few round trips.
func (db *DB) Insert(ctx context.Context, tx *sql.Tx, table string, rows [][]any) error {
	start := "INSERT INTO " + table + " VALUES "
	if db.listener == nil {
		return insertSingly(ctx, tx, start, rows)
	}
	for chunk := range slices.Chunk(rows, 128) {
		if _, err := tx.ExecContext(ctx, start+placeholders(len(chunk), len(chunk[0])), slices.Concat(chunk...)...); err != nil {
			return err
		}
	}
	return nil
}

func insertSingly(ctx context.Context, tx *sql.Tx, start string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	insert, err := tx.PrepareContext(ctx, start+"(?"+strings.Repeat(",?", len(rows[0])-1)+")")
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, row := range rows {
		// The transaction has the deadline. The driver would start a goroutine to watch it for each row.
		if _, err := insert.ExecContext(context.Background(), row...); err != nil {
			return err
		}
	}
	return nil
}

func placeholders(rows, columns int) string {
	text := []byte("($1")
	for n := 1; n < rows*columns; n++ {
		joint := ",$"
		if n%columns == 0 {
			joint = "),($"
		}
		text = strconv.AppendInt(append(text, joint...), int64(n+1), 10)
	}
	return string(text) + ")"
}
