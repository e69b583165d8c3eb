package store

import (
	"context"
	"database/sql"
)

// This file reads the rows of format 1 that wait to be sealed and moved to today's tables.

// Format1Operation is an operation as format 1 stored it.
type Format1Operation struct {
	// Operation has the columns that both formats have.
	Operation
	Document              []byte
	SealedCall, SealedEnd []byte
}

// Format1Token is a token or a console session as format 1 stored it.
type Format1Token struct {
	ID, Hash, Kind, Parent, Principal, Role, Label, Selector string
	CreatedAt, ExpiresAt, RevokedAt                          int64
}

// Format1Operations returns the next few that are left.
func (db *DB) Format1Operations(ctx context.Context) ([]Format1Operation, error) {
	const sizes = `SELECT seq, length(document) + coalesce(length(sealed_call), 0) + coalesce(length(sealed_end), 0)
		FROM helve_format1_operations ORDER BY seq LIMIT 200`
	page, _, err := db.page(ctx, sizes)
	if err != nil || page == nil {
		return nil, err
	}
	scan := func(rows *sql.Rows) (op Format1Operation, err error) {
		err = rows.Scan(&op.Seq, &op.ID, &op.State, &op.Principal, &op.Via, &op.Tool, &op.Conversation, &op.Digest,
			&op.UpdatedAt, &op.DueAt, &op.Document, &op.SealedCall, &op.SealedEnd)
		return op, err
	}
	const columns = "seq, id, state, principal, via, tool, conversation, digest, updated_at, due_at, document, sealed_call, sealed_end"
	return queryOn(ctx, db.reader, scan, "SELECT "+columns+" FROM helve_format1_operations WHERE seq"+db.among(1), list(db, page))
}

// DeleteFormat1Operation conflicts with another process that has moved the same one.
func (c *Change) DeleteFormat1Operation(seq int64) {
	c.require(`DELETE FROM helve_format1_operations WHERE seq = $1`, seq)
}

// Format1Tokens returns the next few that are left.
func (db *DB) Format1Tokens(ctx context.Context) ([]Format1Token, error) {
	scan := func(rows *sql.Rows) (t Format1Token, err error) {
		err = rows.Scan(&t.ID, &t.Hash, &t.Kind, &t.Parent, &t.Principal, &t.Role, &t.Label, &t.Selector, &t.CreatedAt, &t.ExpiresAt, &t.RevokedAt)
		return t, err
	}
	return queryOn(ctx, db.reader, scan, `SELECT id, hash, kind, parent, principal, role, label, selector, created_at, expires_at, revoked_at
		FROM helve_format1_tokens ORDER BY id LIMIT 200`)
}

// DeleteFormat1Token conflicts with another process that has moved the same one.
func (c *Change) DeleteFormat1Token(id string) {
	c.require(`DELETE FROM helve_format1_tokens WHERE id = $1`, id)
}

// DropFormat1 drops the tables of format 1, if they are still there.
func (db *DB) DropFormat1(ctx context.Context) error {
	if left, err := db.setting(ctx, settingMigrating); err != nil || left == "" {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, migrationTimeout)
	defer cancel()
	return db.exclusively(ctx, func(m migration) error {
		if err := m.exec(`DROP TABLE IF EXISTS helve_format1_operations; DROP TABLE IF EXISTS helve_format1_tokens`); err != nil {
			return err
		}
		return m.exec(deleteSetting, settingMigrating)
	})
}
