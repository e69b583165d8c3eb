package govern

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// migrateFormat1 moves what is left of format 1 to today's tables. Each batch is one
// transaction, so a start that is killed halfway is finished by the next, and processes
// that start together share the work.
func (g *Governor) migrateFormat1(ctx context.Context) error {
	for g.ledger.Keys.Ring().IsMigrating() {
		err := g.ledger.Write(ctx, g.migrateBatch)
		// If that failed, another process may have finished, and dropped the tables.
		ring, reloadErr := g.ledger.Keys.Reload(ctx)
		if ring.IsMigrating() && (err != nil || reloadErr != nil) {
			return fmt.Errorf("migrating from storage format 1: %w", cmp.Or(err, reloadErr))
		}
	}
	return g.db.DropFormat1(ctx)
}

// migrateBatch moves a few rows, or ends the migration if none is left.
func (g *Governor) migrateBatch(t *ledger.Txn) error {
	if !t.Ring.IsMigrating() {
		return nil
	}
	found, err := g.ledger.MigrateCredentials(t)
	if err == nil && !found {
		found, err = g.migrateOperations(&txn{Txn: t, g: g})
	}
	if err == nil && !found {
		t.Ring.EndMigration().Store(t.Change)
	}
	return err
}

func (g *Governor) migrateOperations(t *txn) (found bool, _ error) {
	rows, err := g.db.Format1Operations(t.Context)
	for _, old := range rows {
		t.DeleteFormat1Operation(old.Seq)
		op, err := t.fromFormat1(old)
		if err != nil {
			op = t.damagedFormat1(old)
		}
		if err := g.findSigners(t.Context, op); err != nil {
			return false, err
		}
		g.placeInTenant(op)
		op.Seq = old.Seq
		op.Digest = old.Digest
		op.ArgumentBytes = int64(len(op.Arguments))
		op.Weight = accepted.Weight([]byte(op.Arguments))
		op.setPart(partArguments, op.Arguments)
		t.save(op, 0)
	}
	return rows != nil, err
}

// findSigners reads from the audit log which credentials an operation's approvals came
// with, since format 1 kept that nowhere else.
func (g *Governor) findSigners(ctx context.Context, op *operation) error {
	if len(op.Approvals) == 0 || op.State != Pending && op.State != Approved {
		return nil
	}
	records, err := g.db.Records(ctx, store.RecordFilter{Operation: op.ID, Limit: 1000})
	op.Signers = map[string]signer{}
	for _, r := range records {
		if r.Kind != string(KindDecision) || r.Outcome != "signed" && r.Outcome != string(Approved) {
			continue
		}
		for _, a := range op.Approvals {
			if via, ok := strings.CutPrefix(r.Actor, a.By+" via "); ok {
				op.Signers[a.By] = signer{Via: via}
			}
		}
	}
	return err
}

// format1Call is what format 1 sealed of a call.
type format1Call struct {
	CallID      string          `json:"callId"`
	Arguments   string          `json:"arguments"`
	Fingerprint string          `json:"fingerprint"`
	Principal   helve.Principal `json:"principal"`
}

// fromFormat1 reads an operation. Its document has the same keys as today's, and held the arguments.
func (t *txn) fromFormat1(old store.Format1Operation) (*operation, error) {
	op := &operation{dueAt: old.DueAt}
	if err := json.Unmarshal(old.Document, op); err != nil {
		return nil, err
	}
	shown, err := jsontree.Parse(string(op.Arguments))
	if err != nil || op.ID != old.ID {
		return nil, errors.New("the document is not this operation's")
	}
	op.Arguments = shown.Append(nil)
	binding := append(jsontree.NewStrings(op.ID, op.Tool, op.Principal.ID).Append(nil), op.Arguments...)

	if old.SealedEnd != nil {
		end, err := t.Ring.OpenFormat1(binding, old.SealedEnd)
		if err != nil {
			return nil, err
		}
		op.setPart(partEnding, end)
	}
	if !op.mayBeCalled() {
		return op, nil
	}
	sealed, err := t.Ring.OpenFormat1(binding, old.SealedCall)
	if err != nil {
		return nil, err
	}
	var call format1Call
	if err := json.Unmarshal(sealed, &call); err != nil {
		return nil, err
	}
	op.CallID = call.CallID
	op.Fingerprint = call.Fingerprint
	op.Principal = call.Principal // the document's was not authenticated
	op.HasSecrets = call.Arguments != string(op.Arguments)
	if op.HasSecrets {
		op.setPart(partSecrets, []byte(call.Arguments))
	}
	return op, nil
}

// damagedFormat1 keeps an operation that format 1 could not have run either. It has the old
// document as its result, and nothing with which it could be called.
func (t *txn) damagedFormat1(old store.Format1Operation) *operation {
	at := time.UnixMicro(old.UpdatedAt).UTC()
	op := &operation{Operation: Operation{
		ID:           old.ID,
		State:        Unknown,
		Tool:         old.Tool,
		Arguments:    json.RawMessage("{}"),
		Principal:    helve.Principal{ID: old.Principal},
		Conversation: old.Conversation,
		Reason:       "what storage format 1 held for it had been changed; it was " + old.State,
		Result:       store.Clean(string(old.Document)),
		CreatedAt:    at,
		UpdatedAt:    at,
	}}
	t.record(op, Record{Kind: KindDecision, Outcome: string(Unknown), Detail: op.Reason})
	return op
}

// format1Queue has the notifications that format 1 queued and had not delivered.
const format1Queue = "news"

type format1Notification struct {
	notifyJob
	State State     `json:"state"`
	At    time.Time `json:"at"`
}

func (format1Notification) Kind() string { return "helve_news" }

func (g *Governor) deliverFormat1(ctx context.Context, job *river.Job[format1Notification]) error {
	op, err := g.Operation(ctx, job.Args.Operation)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	// That is all which format 1 kept of the event.
	op.State = job.Args.State
	op.UpdatedAt = job.Args.At
	if !g.tell(ctx, job.Args.notifyJob, op, job.Attempt) {
		return errNotDelivered
	}
	return nil
}
