package govern

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// operation is an Operation with what the governor keeps beside it. What marshals is its
// document, which is sealed, and whose keys are part of the storage format.
type operation struct {
	Operation

	// What is needed to call its tool again, besides the arguments.
	CallID      string `json:"callId,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	Target      string `json:"target,omitempty"`
	// HasSecrets says that the arguments which run are in partSecrets.
	HasSecrets bool `json:"hasSecrets,omitempty"`
	// Fields are the parts of the result that the model has asked for.
	Fields []string `json:"fields,omitempty"`
	// Traceparent is the call's place in a trace, if it had one.
	Traceparent string `json:"traceparent,omitempty"`
	// ArgumentBytes is the size of the arguments, and Weight what they take in memory.
	ArgumentBytes int64 `json:"argumentBytes"`
	Weight        int64 `json:"weight"`

	// Digest is a keyed hash of the principal, the tool and the arguments.
	Digest string `json:"digest"`
	// HasSlot says that it holds the one slot for its digest. Two processes that store the
	// same call at once both ask for the slot, so one of them finds the other's operation.
	HasSlot bool `json:"hasSlot,omitempty"`
	// StatedKey says that a caller has given it an idempotency key of their own.
	StatedKey bool `json:"statedKey,omitempty"`
	// NotifyEnd says that the process which took the call has a [WithEnded] function.
	NotifyEnd bool `json:"notifyEnd,omitempty"`

	// TenantAttribute is the attribute of its principal from which it has its Tenant.
	TenantAttribute string `json:"tenantAttribute,omitempty"`
	// Signers has those who have approved it, by their ids.
	Signers map[string]signer `json:"signers,omitempty"`

	// IsRead and Idempotent say what an interruption means.
	IsRead     bool `json:"isRead,omitempty"`
	Idempotent bool `json:"idempotent,omitempty"`
	// Tries counts runs or, after the end, the tries of one undo.
	Tries int `json:"tries,omitempty"`
	// UnsentTries counts those tries of an undo which are known to have sent nothing.
	UnsentTries int `json:"unsentTries,omitempty"`
	// Misses counts the times that it could not start because its tool was absent.
	Misses int `json:"misses,omitempty"`
	// ReadFailures counts the times that it could not start because its subject could not be read.
	ReadFailures int `json:"readFailures,omitempty"`
	// Claim grows with each try. It tells a worker that was given up on from the one that
	// took its place. Held says that the try is under way.
	Claim int64 `json:"claim,omitempty"`
	Held  bool  `json:"held,omitempty"`
	// Ended orders successes, for the undoing of a conversation.
	Ended    int64 `json:"ended,omitempty"`
	Canceled bool  `json:"canceled,omitempty"`
	// Forced says that a person has asked for the undo in spite of a check.
	Forced bool `json:"forced,omitempty"`
	// UndoList is set in the first operation of an undo job: the ids of them all, in order.
	// UndoJob is the id of that first operation, while this one is undone as part of the job.
	UndoList []string `json:"undoList,omitempty"`
	UndoJob  string   `json:"undoJob,omitempty"`
	// LastChange is the ID of the transaction that last stored it.
	LastChange string `json:"lastChange"`

	// row is the operation as it is stored. It is nil for a new one.
	row *store.Operation
	// dueAt is when it next needs a worker, or 0 for never.
	dueAt int64
	// parts has those that were loaded or set. Changed names those still to be stored.
	parts   map[string][]byte
	changed []string
}

// errDamaged is the error of an operation that was written without the key.
var errDamaged = fmt.Errorf("%w: %w", ErrConflict, keyring.ErrNotAuthentic)

// clone returns a copy that can be changed, for a transaction that may not commit.
func (op *operation) clone() *operation {
	c := *op
	c.Approvals = slices.Clone(op.Approvals)
	c.Signers = maps.Clone(op.Signers)
	c.parts = maps.Clone(op.parts)
	c.changed = slices.Clone(op.changed)
	return &c
}

// load returns an operation with up to three of its parts.
func (g *Governor) load(ctx context.Context, id string, parts ...string) (*operation, error) {
	row, err := g.db.Operation(ctx, id, parts...)
	if err != nil {
		return nil, err
	}
	if row == nil {
		return nil, ErrNotFound
	}
	return g.unseal(ctx, row, parts...)
}

// unseal returns the operation of a row, which was read with the named parts.
func (g *Governor) unseal(ctx context.Context, row *store.Operation, parts ...string) (*operation, error) {
	op := &operation{row: row, dueAt: row.DueAt, parts: map[string][]byte{}}
	document, err := g.unsealValue(ctx, row.Binding(), row.Sealed)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(document, op); err != nil {
		return nil, err
	}
	for name, sealed := range row.Parts {
		part := store.Part{Operation: row.ID, Name: name}
		if op.parts[name], err = g.unsealValue(ctx, part.Binding(), sealed); err != nil {
			return nil, err
		}
	}
	row.Parts = nil // they can be large

	g.placeInTenant(op)
	op.Seq = row.Seq
	op.Version = row.Version
	op.Link = g.link(op.ID)
	op.Arguments = op.parts[partArguments]
	if op.Arguments == nil && slices.Contains(parts, partArguments) {
		return nil, errDamaged
	}
	if op.State == Running && row.Progress != "" {
		_ = json.Unmarshal([]byte(row.Progress), &op.Progress) // it is only shown
	}
	return op, nil
}

func (g *Governor) unsealValue(ctx context.Context, binding []string, sealed store.Sealed) ([]byte, error) {
	data, err := g.ledger.Keys.Open(ctx, binding, sealed)
	if errors.Is(err, keyring.ErrNotAuthentic) {
		return nil, errDamaged
	}
	return data, err
}

// list returns a page of operations with one part each, and the Before of the next page.
// It leaves out, and logs, any that is damaged, so that one cannot hide the others.
func (g *Governor) list(ctx context.Context, f store.OperationFilter, part string) (page []*operation, next int64, _ error) {
	rows, next, err := g.db.Operations(ctx, f, part)
	if err != nil {
		return nil, 0, err
	}
	for _, row := range rows {
		op, err := g.unseal(ctx, row, part)
		if errors.Is(err, errDamaged) {
			g.log.ErrorContext(ctx, "helve: an operation was changed in the database, and is ignored", "operation", row.ID)
			continue
		}
		if err != nil {
			return nil, 0, err
		}
		page = append(page, op)
	}
	return page, next, nil
}

// eachPage passes on all the operations that a filter picks, newest first, without their parts.
func (g *Governor) eachPage(ctx context.Context, f store.OperationFilter, visit func([]*operation) error) error {
	f.Limit = 200
	for {
		page, next, err := g.list(ctx, f, "")
		if err == nil {
			err = visit(page)
		}
		if err != nil || next == 0 {
			return err
		}
		f.Before = next
	}
}

// save adds an operation's row and its changed parts to a transaction.
func (t *txn) save(op *operation, queuedAt int64) {
	op.LastChange = t.ID
	maps.DeleteFunc(op.Signers, func(person string, _ signer) bool { return !op.isSignedBy(person) })
	op.HasSlot = op.HasSlot && op.State.takesRepeats()
	row := &store.Operation{
		Seq:          op.Seq,
		ID:           op.ID,
		Version:      op.nextVersion(),
		State:        string(op.State),
		Principal:    op.Principal.ID,
		Via:          store.Clean(op.Principal.Attributes[Via]),
		Tool:         op.Tool,
		Conversation: op.Conversation,
		Tenant:       store.Clean(op.Tenant),
		Approvers:    store.Clean(strings.Join(op.groups(), ",")),
		UpdatedAt:    op.UpdatedAt.UnixMicro(),
		DueAt:        op.dueAt,
		QueuedAt:     queuedAt,
	}
	op.Version = row.Version
	if op.State.takesRepeats() || op.State == Denied && op.SupersededBy == "" { // denials are counted
		row.Digest = op.Digest
	}
	if op.HasSlot {
		row.Slot = op.Digest
	}
	if op.Held {
		row.Claim = op.Claim
	}

	kept := *op
	kept.Operation = op.snapshot()
	document := marshal(kept)
	row.Size = op.ArgumentBytes + int64(len(document))
	row.Sealed = t.Ring.Seal(row.Binding(), document)
	if op.row == nil {
		t.InsertOperation(row)
	} else {
		t.UpdateOperation(op.row, row)
	}
	op.row = row
	t.saveParts(op)
}

// nextVersion is the version that the operation has once it is saved.
func (op *operation) nextVersion() int64 {
	if op.row == nil {
		return 1
	}
	return op.row.Version + 1
}

// snapshot returns the operation as it now is, without what is stored elsewhere or not at all.
func (op *operation) snapshot() Operation {
	s := op.Operation
	s.Approvals = slices.Clone(s.Approvals)
	s.Arguments = nil
	s.Progress = nil
	s.Link = ""
	return s
}

func marshal(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err) // what is stored is plain data
	}
	return text
}
