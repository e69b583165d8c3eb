package access

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/search"
)

// Authorizer decides which tools and operations the context's caller may see and use.
type Authorizer struct {
	// Tools shows each caller their own.
	Tools helve.Toolset
	Index *search.Index

	governor *govern.Governor
}

// Visible returns the view of tools that shows each caller their own.
func Visible(tools helve.Toolset) helve.Toolset { return helve.Filter(tools, sees) }

// NewAuthorizer returns the authorizer of a governor, and of the [Visible] tools that it gates.
func NewAuthorizer(governor *govern.Governor, visible helve.Toolset) *Authorizer {
	return &Authorizer{Tools: visible, Index: search.New(visible), governor: governor}
}

// Find lists the tools that a selector picks: all in order, or with a query the best first.
func (a *Authorizer) Find(ctx context.Context, expression, query string) ([]helve.Definition, error) {
	picked, err := helve.Select(a.Tools, expression)
	if err != nil {
		return nil, err
	}
	if query == "" {
		return picked.Definitions(ctx), nil
	}
	found, err := a.Index.Find(ctx, query, 1000)
	return slices.DeleteFunc(found, func(def helve.Definition) bool {
		_, ok := picked.Lookup(ctx, def.Name)
		return !ok
	}), err
}

// covers reports whether the caller's selector lets them near an operation.
func (a *Authorizer) covers(ctx context.Context, op govern.Operation) bool {
	if From(ctx).Selector == "" {
		return true
	}
	_, ok := a.Tools.Lookup(ctx, op.Tool)
	return ok
}

// maySee reports whether the caller may read an operation.
func (a *Authorizer) maySee(ctx context.Context, op govern.Operation) bool {
	c := From(ctx)
	return (c.SeesAll() || op.Principal.ID == c.ID) && a.covers(ctx, op)
}

// Operation returns an operation that the caller may see, or else [govern.ErrNotFound].
func (a *Authorizer) Operation(ctx context.Context, id string) (govern.Operation, error) {
	op, err := a.governor.Operation(ctx, id)
	if err != nil || !a.maySee(ctx, op) {
		return govern.Operation{}, cmp.Or(err, govern.ErrNotFound)
	}
	return op, nil
}

// Operations returns a page of those that the caller may see, and the Before of the
// next page, which is 0 at the end. A selector can leave a page short.
func (a *Authorizer) Operations(ctx context.Context, f govern.OperationFilter) (page []govern.Operation, next int64, err error) {
	if c := From(ctx); !c.SeesAll() {
		if c.ID == "" || f.Principal != "" && f.Principal != c.ID {
			return nil, 0, nil
		}
		f.Principal = c.ID
	}
	f.Limit = min(cmp.Or(max(f.Limit, 0), 50), 1000)
	if page, err = a.governor.Operations(ctx, f); len(page) == 0 {
		return nil, 0, err
	}
	next = page[len(page)-1].Seq
	if len(page) < f.Limit { // it is the last page, or its operations are large
		f.Before = next
		f.Limit = 1
		var more []govern.Operation
		if more, err = a.governor.Operations(ctx, f); len(more) == 0 {
			next = 0
		}
	}
	return slices.DeleteFunc(page, func(op govern.Operation) bool { return !a.covers(ctx, op) }), next, err
}

// Timeline returns the audit records of an operation that the caller may see, oldest first.
func (a *Authorizer) Timeline(ctx context.Context, id string) ([]govern.Record, error) {
	if _, err := a.Operation(ctx, id); err != nil {
		return nil, err
	}
	records, err := a.governor.Records(ctx, govern.RecordFilter{Operation: id, Limit: 1000})
	slices.Reverse(records)
	return records, err
}

// Decision is what someone does with an operation.
type Decision struct {
	// Verb is one of [Verbs].
	Verb string
	// Reason goes with deny and settle.
	Reason string
	// TookEffect is what settle has found.
	TookEffect bool
	// Force has an undo go ahead in spite of a check.
	Force bool
	// Version, if set, is the one that the person was shown. Any other is a conflict.
	Version *int64
}

// Verbs are the things that can be done with an operation.
var Verbs = []string{"approve", "deny", "cancel", "settle", "undo"}

// checkReach refuses a caller whose token keeps them from deciding an operation. Whose
// operation it is, the governor checks, since it also records that refusal.
func (a *Authorizer) checkReach(ctx context.Context, id string) error {
	op, err := a.governor.Operation(ctx, id)
	if err != nil || !a.covers(ctx, op) || From(ctx).Role == Monitor {
		return cmp.Or(err, govern.ErrForbidden)
	}
	return nil
}

// Decide carries out the caller's decision. Its errors are those of package govern.
func (a *Authorizer) Decide(ctx context.Context, id string, decision Decision) (govern.Operation, error) {
	if err := a.checkReach(ctx, id); err != nil {
		return govern.Operation{}, err
	}
	return decision.Apply(ctx, a.governor, id, From(ctx).Principal())
}

// Revise is [govern.Governor.Revise] for the caller. The version is as in a [Decision].
func (a *Authorizer) Revise(ctx context.Context, id string, version *int64, arguments json.RawMessage) (govern.Operation, error) {
	if err := a.checkReach(ctx, id); err != nil {
		return govern.Operation{}, err
	}
	return a.governor.Revise(IfVersion(ctx, version), id, From(ctx).Principal(), arguments)
}

// IfVersion is [govern.IfVersion] for a version that may not have been given.
func IfVersion(ctx context.Context, version *int64) context.Context {
	if version == nil {
		return ctx
	}
	return govern.IfVersion(ctx, *version)
}

// Apply carries out the decision as someone.
func (d Decision) Apply(ctx context.Context, g *govern.Governor, id string, by helve.Principal) (govern.Operation, error) {
	ctx = IfVersion(ctx, d.Version)
	switch d.Verb {
	case "approve":
		return g.Approve(ctx, id, by)
	case "deny":
		return g.Deny(ctx, id, by, d.Reason)
	case "cancel":
		return g.Cancel(ctx, id, by)
	case "settle":
		return g.Settle(ctx, id, by, d.TookEffect, d.Reason)
	case "undo":
		if d.Force {
			return g.ForceUndo(ctx, id, by)
		}
		return g.Undo(ctx, id, by)
	}
	return govern.Operation{}, errors.New("there is no such decision")
}

// States are those that operations can be picked by.
var States = []govern.State{
	govern.Pending, govern.Approved, govern.Running, govern.Succeeded, govern.Failed, govern.Unknown,
	govern.Denied, govern.Expired, govern.Undoing, govern.Undone, govern.UndoFailed,
}
