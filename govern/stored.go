package govern

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/store"
)

// operation is a row of helve_operations. What marshals is its document, whose keys
// are part of the storage format.
type operation struct {
	Operation
	// IsRead and Idempotent say what an interruption means.
	IsRead     bool `json:"isRead,omitempty"`
	Idempotent bool `json:"idempotent,omitempty"`
	// Tries counts runs or, after the end, the tries of one undo.
	Tries int `json:"tries,omitempty"`
	// Misses counts the times that it could not start because its tool was absent.
	Misses int `json:"misses,omitempty"`
	// Claim is the audit record with which the latest try began. It tells a worker that
	// was given up on from the one that took its place.
	Claim int64 `json:"claim,omitempty"`
	// Ended is the audit record of its success, which orders the undoing of a conversation.
	Ended    int64 `json:"ended,omitempty"`
	Canceled bool  `json:"canceled,omitempty"`

	digest                string
	dueAt, queuedAt       int64
	sealedCall, sealedEnd []byte
}

// sealedCall is what runs. It is encrypted, and dropped once nothing can need it.
type sealedCall struct {
	CallID      string `json:"callId"`
	Arguments   string `json:"arguments"`
	Fingerprint string `json:"fingerprint"`
	// Principal is here too, since roles that could be edited would get round the rules.
	Principal helve.Principal `json:"principal"`
}

// sealedEnd is what came of it. It is encrypted, since a result can quote a secret.
type sealedEnd struct {
	Failure      *helve.Failure  `json:"failure,omitempty"`
	JSON         string          `json:"json,omitempty"`
	Content      []helve.Content `json:"content,omitempty"`
	ReturnDirect bool            `json:"returnDirect,omitempty"`
	Receipt      string          `json:"receipt,omitempty"`
}

// storedCall returns the call. Its idempotency key is the operation's id, the same at each try.
func (g *Governor) storedCall(op *operation) (helve.StoredCall, error) {
	var c sealedCall
	err := g.keys.unseal(op, op.sealedCall, &c)
	return helve.StoredCall{
		Call:        helve.Call{ID: c.CallID, Name: op.Tool, Arguments: []byte(c.Arguments), Conversation: op.Conversation, IdempotencyKey: op.ID},
		Fingerprint: c.Fingerprint, Principal: c.Principal,
	}, err
}

func (g *Governor) load(ctx context.Context, q store.Querier, id string) (*operation, error) {
	found, err := g.query(ctx, q, new(store.Where).And("id = ?", store.Clean(id)), 1)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, ErrNotFound
	}
	return found[0], nil
}

// search is query for conditions that any of several indexes could serve.
func (g *Governor) search(ctx context.Context, where *store.Where, limit int) ([]*operation, error) {
	if err := g.db.Narrow(ctx, "helve_operations", where); err != nil {
		return nil, err
	}
	return g.query(ctx, g.db, where, limit)
}

func (g *Governor) query(ctx context.Context, q store.Querier, where *store.Where, limit int) ([]*operation, error) {
	return store.All(ctx, q, func(rows *sql.Rows) (*operation, error) {
		op := new(operation)
		var document, progress []byte
		err := rows.Scan(&document, &progress, &op.digest, &op.dueAt, &op.queuedAt, &op.sealedCall, &op.sealedEnd)
		if err == nil {
			err = json.Unmarshal(document, op)
		}
		op.Link = g.link(op.ID)
		if err == nil && op.State == Running && len(progress) > 0 {
			err = json.Unmarshal(progress, &op.Progress)
		}
		return op, err
	}, fmt.Sprintf(`SELECT document, progress, digest, due_at, queued_at, sealed_call, sealed_end FROM helve_operations%s ORDER BY seq DESC LIMIT %d`, where, limit), where.Args...)
}

func (t *txn) save(op *operation) error {
	kept := *op
	kept.Link, kept.Progress = "", nil
	var document strings.Builder
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false) // so that the arguments stay as they are
	if err := encoder.Encode(kept); err != nil {
		return err
	}
	_, err := t.ExecContext(t.ctx, `INSERT INTO helve_operations
		(seq, id, state, principal, via, tool, conversation, digest, updated_at, due_at, queued_at, progress, document, sealed_call, sealed_end)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, '', $12, $13, $14)
		ON CONFLICT (id) DO UPDATE SET state = excluded.state, updated_at = excluded.updated_at, due_at = excluded.due_at, queued_at = excluded.queued_at,
			progress = CASE excluded.state WHEN 'running' THEN helve_operations.progress ELSE '' END,
			document = excluded.document, sealed_call = excluded.sealed_call, sealed_end = excluded.sealed_end`,
		op.Seq, op.ID, string(op.State), op.Principal.ID, store.Clean(op.Principal.Attributes[Via]), op.Tool, op.Conversation, op.digest,
		op.UpdatedAt.UnixMicro(), op.dueAt, op.queuedAt, document.String(), op.sealedCall, op.sealedEnd)
	return err
}
