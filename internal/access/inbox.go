package access

import (
	"context"
	"slices"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// WaitingStates are those in which an operation needs a person.
var WaitingStates = []govern.State{govern.Pending, govern.Unknown, govern.UndoFailed}

// Waiting outlines all the operations that wait for the caller, oldest first.
func (a *Authorizer) Waiting(ctx context.Context) ([]store.Outline, error) {
	c := From(ctx)
	var tools []string
	if c.Selector != "" {
		tools = a.catalog.covered(ctx)
	}
	if !c.IsPerson() || c.Selector != "" && tools == nil {
		return nil, nil
	}
	return ledger.Of(a.governor).Waiting(ctx, c.Principal(), tools)
}

// StillWaiting returns, oldest first, the operations of some outlines that a filter has picked
// one after another. It leaves out any that has been decided since.
func (a *Authorizer) StillWaiting(ctx context.Context, f govern.OperationFilter, outlines []store.Outline) (found []govern.Operation, _ error) {
	if len(outlines) == 0 {
		return nil, nil
	}
	first := outlines[0].Seq
	f.States = WaitingStates
	f.Limit = len(outlines)
	// A page of large operations ends early, so there may be several.
	for f.Before = outlines[len(outlines)-1].Seq + 1; f.Before > first; {
		page, next, err := a.Decidable(ctx, f)
		if err != nil {
			return nil, err
		}
		found = append(found, page...)
		f.Before = next
	}
	found = slices.DeleteFunc(found, func(op govern.Operation) bool { return op.Seq < first })
	slices.Reverse(found)
	return found, nil
}
