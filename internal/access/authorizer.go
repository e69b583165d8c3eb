package access

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/search"
)

// Authorizer decides which tools and operations the context's caller may see and use.
type Authorizer struct {
	// Tools shows each caller their own.
	Tools helve.Toolset
	Index *search.Index

	governor *govern.Governor
	catalog  *catalog
}

// Visible returns the view of tools that shows each caller their own.
func Visible(tools helve.Toolset) helve.Toolset { return helve.Filter(tools, sees) }

// NewAuthorizer returns the authorizer of a governor, and of the [Visible] tools that it gates.
func NewAuthorizer(governor *govern.Governor, visible helve.Toolset, options ...search.Option) *Authorizer {
	all := &catalog{tools: visible}
	tools := withinReach{visible, all}
	return &Authorizer{Tools: tools, Index: search.New(tools, options...), governor: governor, catalog: all}
}

// ToolOf returns the definition of an operation's tool, which must only be read. Whoever may
// see the operation may see that. It is the zero one if the tool is gone.
func (a *Authorizer) ToolOf(op govern.Operation) (_ helve.Definition, exists bool) {
	def, exists := a.catalog.current()[op.Tool]
	return def, exists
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

// maySee reports whether the caller may read an operation: one of their own, one that they
// may decide, or for an approver or admin any in their tenant.
func (a *Authorizer) maySee(ctx context.Context, op govern.Operation) bool {
	c := From(ctx)
	tenant := a.tenant(c)
	if !a.catalog.covers(ctx, op.Tool) || tenant != nil && *tenant != op.Tenant {
		return false
	}
	return c.SeesAll() || op.Principal.ID == c.ID || c.IsPerson() && op.MayDecide(c.Principal())
}

// tenant returns the caller's tenant, or nil if the governor has no tenants.
func (a *Authorizer) tenant(c Caller) *string {
	l := ledger.Of(a.governor)
	if l.TenantAttribute == "" {
		return nil
	}
	return new(l.Tenant(c.Principal()))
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
// next page, which is 0 at the end.
func (a *Authorizer) Operations(ctx context.Context, f govern.OperationFilter) (page []govern.Operation, next int64, err error) {
	c := From(ctx)
	switch {
	case c.SeesAll():
	case c.IsPerson():
		f.Decider = new(c.Principal())
	case c.ID == "" || f.Principal != "" && f.Principal != c.ID:
		return nil, 0, nil
	default:
		f.Principal = c.ID
	}
	return a.page(ctx, f)
}

// Decidable is Operations for those that the caller may decide.
func (a *Authorizer) Decidable(ctx context.Context, f govern.OperationFilter) (page []govern.Operation, next int64, err error) {
	c := From(ctx)
	if !c.IsPerson() {
		return nil, 0, nil
	}
	f.Decider = new(c.Principal())
	return a.page(ctx, f)
}

// page returns a page of what a filter picks within the caller's tenant and selector.
func (a *Authorizer) page(ctx context.Context, f govern.OperationFilter) (page []govern.Operation, next int64, err error) {
	c := From(ctx)
	f.Tenant = a.tenant(c)
	if c.Selector != "" {
		if f.Tools = a.catalog.covered(ctx); f.Tools == nil {
			return nil, 0, nil
		}
	}
	f.Limit = min(cmp.Or(max(f.Limit, 0), 50), 1000)
	if page, err = a.governor.Operations(ctx, f); len(page) == 0 {
		return nil, 0, err
	}
	// A full page can be the last, and a short one of large operations need not be.
	f.Before = page[len(page)-1].Seq
	f.Limit = 1
	more, err := a.governor.Operations(ctx, f)
	if len(more) > 0 {
		next = f.Before
	}
	return page, next, err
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
	// Grant, if set, has approve cover later calls too.
	Grant *GrantTerms
	// Version, if set, is the one that the person was shown. Any other is a conflict.
	Version *int64
}

// Verbs are the things that can be done with an operation.
var Verbs = []string{"approve", "deny", "cancel", "settle", "undo"}

// checkReach refuses a caller whose token keeps them from deciding an operation. Whose
// operation it is, the governor checks, since it also records that refusal.
func (a *Authorizer) checkReach(ctx context.Context, id string) error {
	op, err := a.governor.Operation(ctx, id)
	if err != nil || !a.catalog.covers(ctx, op.Tool) || From(ctx).Role == Monitor {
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
		if d.Grant == nil {
			return g.Approve(ctx, id, by)
		}
		return g.ApproveAndGrant(ctx, id, by, d.Grant.For, d.Grant.Uses)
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
