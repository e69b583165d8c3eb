package store

import (
	"context"
	"database/sql"
	"strconv"
)

// Operation is a row of helve_ops, whose columns migrations/002.sql describes.
type Operation struct {
	Seq                                           int64
	ID, State, Principal, Via, Tool, Conversation string
	Tenant, Approvers                             string
	Digest, Slot                                  string
	Version, Claim, Size                          int64
	UpdatedAt, DueAt, QueuedAt                    int64
	Progress                                      string
	Sealed                                        Sealed

	// Parts has those that were asked for and exist, by name.
	Parts map[string]Sealed
}

// Binding returns what is authenticated along with the sealed document. The columns that
// it leaves out say only when to look at the operation, and for whom.
func (op *Operation) Binding() []string {
	return []string{"operation", op.ID, strconv.FormatInt(op.Version, 10), op.State, op.Principal, op.Via, op.Tool, op.Conversation}
}

const operationColumns = `o.seq, o.id, o.version, o.state, o.principal, o.via, o.tool, o.conversation, o.tenant, o.approvers,
	o.digest, o.slot, o.claim, o.size, o.updated_at, o.due_at, o.queued_at, o.progress, o.generation, o.sealed`

func (op *Operation) fields() []any {
	return []any{&op.Seq, &op.ID, &op.Version, &op.State, &op.Principal, &op.Via, &op.Tool, &op.Conversation, &op.Tenant, &op.Approvers,
		&op.Digest, &op.Slot, &op.Claim, &op.Size, &op.UpdatedAt, &op.DueAt, &op.QueuedAt, &op.Progress, &op.Sealed.Generation, &op.Sealed.Data}
}

func scanOperation(rows *sql.Rows) (*Operation, error) {
	op := new(Operation)
	return op, rows.Scan(op.fields()...)
}

// scanWithPart reads an operation that is joined with at most one of its parts.
func scanWithPart(rows *sql.Rows) (*Operation, error) {
	op := &Operation{Parts: map[string]Sealed{}}
	var name string
	var part Sealed
	err := rows.Scan(append(op.fields(), &name, &part.Generation, &part.Data)...)
	if name != "" {
		op.Parts[name] = part
	}
	return op, err
}

const withParts = "SELECT " + operationColumns + `, coalesce(p.name, ''), coalesce(p.generation, 0), p.sealed
	FROM helve_ops o LEFT JOIN helve_parts p ON p.operation = o.id AND `

// Operation returns one operation with up to three of its parts, or nil if there is none.
func (db *DB) Operation(ctx context.Context, id string, parts ...string) (*Operation, error) {
	var names [3]string
	copy(names[:], parts)
	// For a list after IN, SQLite would make a temporary table each time.
	const text = withParts + "CASE p.name WHEN $2 THEN TRUE WHEN $3 THEN TRUE ELSE p.name = $4 END WHERE o.id = $1"
	rows, err := query(ctx, db, scanWithPart, text, Clean(id), names[0], names[1], names[2])
	if err != nil || rows == nil {
		return nil, err
	}
	for _, row := range rows[1:] {
		for name, part := range row.Parts {
			rows[0].Parts[name] = part
		}
	}
	return rows[0], nil
}

// OperationWithKey returns the id of the operation that has an idempotency key, or "".
func (db *DB) OperationWithKey(ctx context.Context, key string) (string, error) {
	return first(query(ctx, db, column[string], `SELECT operation FROM helve_idempotency_keys WHERE digest = $1`, key))
}

// Sibling is an operation for the same call as another: the same principal, tool and arguments.
type Sibling struct {
	ID, State string
	HasSlot   bool
}

// Siblings returns the operations with a digest that are open, or were denied after a time.
func (db *DB) Siblings(ctx context.Context, digest string, deniedAfter int64) ([]Sibling, error) {
	scan := func(rows *sql.Rows) (s Sibling, err error) {
		err = rows.Scan(&s.ID, &s.State, &s.HasSlot)
		return s, err
	}
	return query(ctx, db, scan, `SELECT id, state, slot <> '' FROM helve_ops
		WHERE digest = $1 AND digest <> '' AND (state <> 'denied' OR updated_at > $2)`, digest, deniedAfter)
}

// Backlog is the operations that wait for one principal.
type Backlog struct{ Count, Bytes int64 }

// Backlog sums a principal's operations that are approved, or pending and not yet expired.
func (db *DB) Backlog(ctx context.Context, tenant, principal string, now int64) (Backlog, error) {
	scan := func(rows *sql.Rows) (b Backlog, err error) {
		err = rows.Scan(&b.Count, &b.Bytes)
		return b, err
	}
	return first(query(ctx, db, scan, `SELECT count(*), coalesce(sum(size), 0) FROM (
		SELECT size FROM helve_ops WHERE principal = $1 AND state = 'approved' AND tenant = $3 UNION ALL
		SELECT size FROM helve_ops WHERE principal = $1 AND state = 'pending' AND due_at > $2 AND tenant = $3) AS waiting`, principal, now, tenant))
}

// CountOperations returns how many are in a state.
func (db *DB) CountOperations(ctx context.Context, state string) (int64, error) {
	return first(query(ctx, db, column[int64], `SELECT count(*) FROM helve_ops WHERE state = $1`, state))
}

const (
	insertedColumns = `id, version, state, principal, via, tool, conversation, tenant, approvers,
		digest, slot, claim, size, updated_at, due_at, queued_at, generation, sealed, progress`
	insertedValues = `$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, ''`
)

// InsertOperation conflicts with an operation that has the same id or slot. One that has
// no Seq gets the next, at the commit.
func (c *Change) InsertOperation(op *Operation) {
	values := []any{op.ID, op.Version, op.State, op.Principal, op.Via, op.Tool, op.Conversation, op.Tenant, op.Approvers,
		op.Digest, op.Slot, op.Claim, op.Size, op.UpdatedAt, op.DueAt, op.QueuedAt, op.Sealed.Generation, op.Sealed.Data}
	if op.Seq == 0 {
		const insert = "INSERT INTO helve_ops (" + insertedColumns + ") VALUES (" + insertedValues + ")"
		c.statements = append(c.statements, statement{text: insert, args: values, seq: &op.Seq})
	} else {
		c.exec("INSERT INTO helve_ops ("+insertedColumns+", seq) VALUES ("+insertedValues+", $19)", append(values, op.Seq)...)
	}
}

// UpdateOperation conflicts unless the row is still as it was read. A lease that was renewed
// meanwhile counts, since the change may rest on its having run out.
func (c *Change) UpdateOperation(read, op *Operation) {
	c.require(`UPDATE helve_ops SET version = $4, state = $5, digest = $6, slot = $7, claim = $8, size = $9, updated_at = $10,
			due_at = $11, queued_at = $12, generation = $13, sealed = $14, tenant = $15, approvers = $16,
			progress = CASE WHEN claim = $8 THEN progress ELSE '' END
		WHERE id = $1 AND version = $2 AND due_at = $3`,
		read.ID, read.Version, read.DueAt, op.Version, op.State, op.Digest, op.Slot, op.Claim, op.Size, op.UpdatedAt,
		op.DueAt, op.QueuedAt, op.Sealed.Generation, op.Sealed.Data, op.Tenant, op.Approvers)
}

// DeleteOperation deletes an operation with all that belongs to it, unless it has changed.
func (c *Change) DeleteOperation(read *Operation) {
	c.require(`DELETE FROM helve_ops WHERE id = $1 AND version = $2`, read.ID, read.Version)
	c.exec(`DELETE FROM helve_parts WHERE operation = $1`, read.ID)
	c.exec(`DELETE FROM helve_idempotency_keys WHERE operation = $1`, read.ID)
}

// InsertIdempotencyKey conflicts with another operation that has the key.
func (c *Change) InsertIdempotencyKey(key, operation string) {
	c.exec(`INSERT INTO helve_idempotency_keys (digest, operation) VALUES ($1, $2)`, key, operation)
}
