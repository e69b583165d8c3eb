package govern

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// Erase removes what the database holds of a user. Their operations, credentials and grants
// are deleted, in every tenant. Their id, arguments and details are taken out of the audit log, which still
// verifies, and out of the operations of others that they decided. On SQLite the files are
// then rewritten, and other writes wait meanwhile.
//
// It gives [ErrConflict] while the user has open operations. It is recorded as done by
// someone, whom the caller must have authorized. It can run beside other processes, and be
// run again if it is interrupted.
func (g *Governor) Erase(ctx context.Context, user string, by helve.Principal) (removed Removed, err error) {
	if !isPlain(user) || user == auditlog.Erased {
		return removed, errors.New("govern: name the user to erase, by their id")
	}
	if err := g.refuseIfOpen(ctx, user); err != nil {
		return removed, err
	}
	if by.ID == user {
		by = helve.Principal{ID: auditlog.Erased}
	}
	// The credentials go first, so that the user makes no more calls meanwhile.
	err = g.ledger.Write(ctx, func(t *ledger.Txn) error {
		for _, kind := range store.CredentialKinds {
			t.DeleteCredentialsOf(kind, user)
		}
		t.Note(by, "erasing", "began to erase a user")
		return g.eraseGrantsBy(t, user)
	})
	if err != nil {
		return removed, err
	}
	if removed.Operations, err = g.deleteOperations(ctx, store.OperationFilter{Principal: user}); err != nil {
		return removed, err
	}
	removed.Records, err = g.ledger.Log.Erase(ctx, user, func(id string) error { return g.eraseDecider(ctx, id, user) })
	if err != nil {
		return removed, chainError(err)
	}
	if err := g.db.Compact(ctx); err != nil {
		return removed, err
	}
	if err := g.refuseIfActive(ctx, user); err != nil {
		return removed, err
	}
	detail := fmt.Sprintf("erased a user: %d operations were deleted and %d records changed", removed.Operations, removed.Records)
	return removed, g.ledger.Note(ctx, by, "erased", detail)
}

func (g *Governor) refuseIfOpen(ctx context.Context, user string) error {
	filter := store.OperationFilter{Principal: user, States: stateNames(openStates)}
	return g.eachPage(ctx, filter, func(open []*operation) error {
		if len(open) == 0 {
			return nil
		}
		return fmt.Errorf("%w: the user has open operations, such as %s (%s); end those first", ErrConflict, open[0].ID, open[0].State)
	})
}

// refuseIfActive keeps an erasure from being reported as whole when the user, who may have
// a credential from elsewhere, has made a call while it ran.
func (g *Governor) refuseIfActive(ctx context.Context, user string) error {
	newer, err := g.ledger.Log.Page(ctx, store.RecordFilter{Principal: user, Limit: 1})
	if err != nil || len(newer) == 0 {
		return err
	}
	return fmt.Errorf("%w: the user made a call during the erasure; end their access, and erase them again", ErrConflict)
}

// eraseDecider takes a user out of someone else's operation that they have decided.
func (g *Governor) eraseDecider(ctx context.Context, id, user string) error {
	_, err := g.update(ctx, id, []string{partEnding}, func(t *txn, op *operation) error {
		op.Operation = withoutDecider(op.Operation, user)
		t.touch(op)
		if end, err := op.ending(); err == nil && end.isSettledBy(user) {
			op.setEnding(end.withoutWords(op.Tool))
		}
		return g.eraseFromNotifications(t.Context, op, user)
	})
	if errors.Is(err, ErrNotFound) || errors.Is(err, errDamaged) {
		return nil
	}
	return err
}

// eraseFromNotifications does the same in those that have yet to be delivered.
func (g *Governor) eraseFromNotifications(ctx context.Context, op *operation, user string) error {
	parts, err := g.db.PartsWithPrefix(ctx, op.ID, partNotification)
	if err != nil {
		return err
	}
	for _, part := range parts {
		var then Operation
		text, err := g.unsealValue(ctx, part.Binding(), part.Sealed)
		if err == nil {
			err = json.Unmarshal(text, &then)
		}
		if err != nil {
			op.setPart(part.Name, nil)
			continue
		}
		op.setPart(part.Name, marshal(withoutDecider(then, user)))
	}
	return nil
}

func withoutDecider(op Operation, user string) Operation {
	if op.State == Pending { // or the same person could sign a second time
		op.Approvals = slices.DeleteFunc(op.Approvals, func(a Approval) bool { return a.By == user })
	}
	for i := range op.Approvals {
		if op.Approvals[i].By == user {
			op.Approvals[i].By = auditlog.Erased
		}
	}
	if isDecisionOf(op.Reason, user) {
		op.Reason = auditlog.Erased
	}
	return op
}

// isDecisionOf reports whether a text holds what [because] wrote for a user.
func isDecisionOf(text, user string) bool { return strings.Contains(text+":", " by "+user+":") }

func (end ending) isSettledBy(user string) bool {
	text := end.result().Text()
	return strings.Contains(text, ", as settled by ") && isDecisionOf(text, user)
}

// withoutWords returns the ending of a settled operation, without who settled it and why.
func (end ending) withoutWords(tool string) ending {
	if end.Failure != nil {
		return ending{Failure: failure(helve.CodeToolError, "%s did not take effect, as a person settled", tool).Failure}
	}
	return ending{Content: []helve.Content{{Text: tool + " took effect, as a person settled"}}}
}
