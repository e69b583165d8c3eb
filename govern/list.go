package govern

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/store"
)

// OperationFilter picks operations. A field that is empty picks all.
type OperationFilter struct {
	States                        []State
	Principal, Tool, Conversation string
	// Tools picks those of any of these tools.
	Tools []string
	// Tenant picks those of one tenant, or with "" those of principals who have none.
	Tenant *string
	// Decider picks those that someone may decide. See [Operation.MayDecide].
	Decider *helve.Principal
	// Before is the Seq of the last operation on the previous page.
	Before int64
	// Limit is 100 by default, and 1,000 at most.
	Limit int
}

// Operations returns a page of operations, newest first. A page of large ones ends early,
// at about 8 MiB, so go on until a page is empty.
func (g *Governor) Operations(ctx context.Context, f OperationFilter) (page []Operation, _ error) {
	filter, err := g.storeFilter(ctx, f)
	if err != nil {
		return nil, err
	}
	for {
		found, next, err := g.list(ctx, filter, partArguments)
		page = make([]Operation, 0, len(found))
		for _, op := range found {
			// The columns that found it by tenant and group are not authenticated.
			if (f.Tenant == nil || op.Tenant == *f.Tenant) && (f.Decider == nil || op.MayDecide(*f.Decider)) {
				page = append(page, op.Operation)
			}
		}
		if len(page) > 0 || next == 0 {
			return page, err
		}
		filter.Before = next
	}
}

// waiting outlines the operations that wait for a decision which someone may make.
func (g *Governor) waiting(ctx context.Context, by helve.Principal, tools []string) ([]store.Outline, error) {
	filter, err := g.storeFilter(ctx, OperationFilter{States: []State{Pending, Unknown, UndoFailed}, Decider: &by, Tools: tools})
	if err != nil {
		return nil, err
	}
	return g.db.Outlines(ctx, filter)
}

func (g *Governor) storeFilter(ctx context.Context, f OperationFilter) (_ store.OperationFilter, err error) {
	filter := store.OperationFilter{
		States:       stateNames(f.States),
		Principal:    f.Principal,
		Tool:         f.Tool,
		Tools:        f.Tools,
		Conversation: f.Conversation,
		Tenant:       f.Tenant,
		Before:       f.Before,
		Limit:        pageSize(f.Limit),
	}
	if f.Decider == nil {
		return filter, nil
	}
	if g.tenantAttribute != "" && f.Tenant == nil {
		filter.Tenant = new(g.tenantOf(*f.Decider))
	}
	if !slices.Contains(f.Decider.Roles, RoleAdmin) {
		filter.Within, err = g.reachOf(ctx, *f.Decider)
	}
	return filter, err
}

// reachOf is [Operation.MayDecide] as the database can apply it, for someone who is no admin.
func (g *Governor) reachOf(ctx context.Context, by helve.Principal) (*store.Reach, error) {
	named, err := g.db.ApproversInUse(ctx)
	if err != nil {
		return nil, err
	}
	return &store.Reach{
		Principal:        by.ID,
		Approvers:        slices.DeleteFunc(named, func(groups string) bool { return !overlap(strings.Split(groups, ","), by.Roles) }),
		WithoutApprovers: slices.Contains(by.Roles, RoleApprover),
	}, nil
}

func pageSize(limit int) int { return min(cmp.Or(max(limit, 0), 100), 1000) }
