package govern

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/traceparent"
)

// Revise replaces a pending operation with one that has other arguments, and returns the new
// one. They are the whole arguments; a secret that is left as "[secret]" keeps its value. The
// new call is made for the same principal, and is validated, ruled on and previewed afresh. It
// is pending, with no approvals. The old one is denied, and tells its model what was changed.
//
// If the new call is refused, the error is a *helve.Failure, and the old one is still pending.
func (g *Governor) Revise(ctx context.Context, id string, by helve.Principal, arguments json.RawMessage) (Operation, error) {
	// This checks, and records a refusal. The change itself is made with the new call.
	checked, err := g.decide(ctx, id, by, "edit", func(_ *txn, op *operation) error {
		if op.State != Pending {
			return conflict(op)
		}
		return nil
	})
	if err != nil {
		return checked, err
	}
	old, err := g.load(ctx, id, partArguments, partSecrets, partBefore)
	if err != nil {
		return Operation{}, err
	}
	stored, err := old.storedCall()
	if err != nil {
		return Operation{}, fmt.Errorf("%w: %w", ErrConflict, err)
	}
	runner := g.runner.Load()
	if runner == nil {
		return Operation{}, errors.New("the governor has no registry")
	}

	r := &revision{old: old, version: checked.Version, by: by, mayNotRead: old.before().Status == change.Forbidden}
	edited := change.KeepSecrets(arguments, old.Arguments, stored.Call.Arguments)
	ctx = traceparent.With(ctx, old.Traceparent) // the edited call stays in the trace that asked for it
	result := runner.Call(context.WithValue(ctx, revisionKey{}, r), stored, edited)
	switch {
	case errors.Is(r.err, ErrConflict):
		return old.Operation, r.err
	case r.err != nil || r.successor == "":
		return old.Operation, cmp.Or(result.Failure, &helve.Failure{Code: helve.CodeDenied, Message: "middleware answered the edited call, so it was not stored"})
	}
	return g.Operation(ctx, r.successor)
}

// revision goes with an edited call through the registry, back to the governor.
type revision struct {
	old     *operation
	version int64
	by      helve.Principal
	// mayNotRead says that the old call's caller was not allowed to read its subject.
	mayNotRead bool

	successor string
	err       error
}

type revisionKey struct{}

// takeRevision returns the revision that a call is, or nil, and a context without it.
func takeRevision(ctx context.Context) (context.Context, *revision) {
	r, _ := ctx.Value(revisionKey{}).(*revision)
	if r != nil {
		ctx = context.WithValue(ctx, revisionKey{}, nil)
	}
	return ctx, r
}

// supersede denies the old operation, in the transaction that stores its successor. That
// is the edited call, unless this has joined another operation.
func (r *revision) supersede(t *txn, successor, edited *operation) error {
	old, err := t.g.load(t.Context, r.old.ID)
	switch {
	case err != nil:
		return err
	case successor.ID == old.ID:
		return fmt.Errorf("%w: the arguments are the same as before", ErrConflict)
	case successor.ID != edited.ID:
		return fmt.Errorf("%w: the same call is already operation %s; decide that one, and deny this", ErrConflict, successor.ID)
	case old.Version != r.version:
		return fmt.Errorf("%w: it has changed meanwhile, and is now %s", ErrConflict, old.State)
	}
	was := jsontree.MustParse(string(r.old.Arguments))
	is := jsontree.MustParse(string(edited.Arguments))
	old.SupersededBy = successor.ID
	t.move(old, Denied, because("edited", r.by, change.Describe(was, is)))
	r.successor = successor.ID
	return nil
}
