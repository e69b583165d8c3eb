package store

import (
	"context"
	"database/sql"
	"fmt"
)

// This file has what is done for many operations at once, without reading their documents.

// Versions returns, by id, the versions of those of the operations that exist.
func (db *DB) Versions(ctx context.Context, ids []string) (map[string]int64, error) {
	versions := map[string]int64{}
	scan := func(rows *sql.Rows) (id string, err error) {
		var version int64
		err = rows.Scan(&id, &version)
		versions[id] = version
		return id, err
	}
	_, err := query(ctx, db, scan, "SELECT id, version FROM helve_ops WHERE id"+db.among(1), list(db, ids))
	return versions, err
}

// Claim is one try of an operation.
type Claim struct {
	ID     string
	Number int64
}

// skipLocked keeps a statement for many rows from waiting for one that a frozen process holds.
func (db *DB) skipLocked() string {
	if db.isPostgres() {
		return " FOR UPDATE SKIP LOCKED"
	}
	return ""
}

// RenewLeases extends to a time the leases of the claims that still hold, and returns those.
func (db *DB) RenewLeases(ctx context.Context, claims []Claim, until int64) ([]Claim, error) {
	var ids, numbered []string
	for _, c := range claims {
		ids = append(ids, c.ID)
		numbered = append(numbered, fmt.Sprint(c.ID, ":", c.Number))
	}
	scan := func(rows *sql.Rows) (c Claim, err error) {
		err = rows.Scan(&c.ID, &c.Number)
		return c, err
	}
	held := "SELECT seq FROM helve_ops WHERE id" + db.among(2) + " AND id || ':' || claim" + db.among(3) + db.skipLocked()
	text := "UPDATE helve_ops SET due_at = $1, queued_at = 0 WHERE seq IN (" + held + ") RETURNING id, claim"
	return queryOn(ctx, db.writer, scan, text, until, list(db, ids), list(db, numbered))
}

// SetProgress stores how far a try has come, if its claim still holds.
func (c *Change) SetProgress(claim Claim, progress string) {
	held := "SELECT seq FROM helve_ops WHERE id = $2 AND claim = $3" + c.db.skipLocked()
	c.exec("UPDATE helve_ops SET progress = $1 WHERE seq IN ("+held+")", progress, claim.ID, claim.Number)
}

// TakeDue returns operations that need a worker now, and notes that they have been given
// to one. It leaves out those that were given to one after queuedBefore.
func (db *DB) TakeDue(ctx context.Context, now, queuedBefore int64, limit int) ([]string, error) {
	const due = `SELECT seq FROM helve_ops WHERE due_at > 0 AND due_at <= $1 AND queued_at <= $2 ORDER BY due_at LIMIT $3`
	// Mostly there are none, and a read does not wait for SQLite's writer.
	if some, err := query(ctx, db, column[int64], due, now, queuedBefore, 1); some == nil {
		return nil, err
	}
	text := "UPDATE helve_ops SET queued_at = $1 WHERE seq IN (" + due + db.skipLocked() + ") RETURNING id"
	return queryOn(ctx, db.writer, column[string], text, now, queuedBefore, limit)
}
