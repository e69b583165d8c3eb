package access

import (
	"cmp"
	"context"
	"errors"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
)

// MaxUndoJob is how many operations the governor undoes in one job.
const MaxUndoJob = 1000

// inConversation returns an operation whose whole conversation the caller's token may reach.
// One with a selector may not, nor a mere member of a group, since a conversation can hold any tool.
func (a *Authorizer) inConversation(ctx context.Context, id string) (govern.Operation, error) {
	op, err := a.governor.Operation(ctx, id)
	c := From(ctx)
	if err != nil || !c.IsPerson() || c.Selector != "" || !a.maySee(ctx, op) || !c.SeesAll() && c.ID != op.Principal.ID {
		return govern.Operation{}, cmp.Or(err, govern.ErrForbidden)
	}
	return op, nil
}

// UndoConversation undoes the writes of the conversation that an operation belongs to.
func (a *Authorizer) UndoConversation(ctx context.Context, id string) ([]govern.Operation, error) {
	op, err := a.inConversation(ctx, id)
	if err != nil {
		return nil, err
	}
	return a.governor.UndoConversation(ctx, op.Principal.ID, op.Conversation, From(ctx).Principal())
}

// PlanConversationUndo says what UndoConversation would do. It has no steps if no write stands.
func (a *Authorizer) PlanConversationUndo(ctx context.Context, id string) ([]govern.UndoStep, error) {
	op, err := a.inConversation(ctx, id)
	if err != nil {
		return nil, err
	}
	asCaller := helve.WithPrincipal(ctx, From(ctx).Principal())
	ids, err := a.governor.ConversationWrites(asCaller, op.Principal.ID, op.Conversation)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return a.PlanUndo(ctx, ids)
}

// PlanUndo says what UndoInBatches would do.
func (a *Authorizer) PlanUndo(ctx context.Context, ids []string) ([]govern.UndoStep, error) {
	if err := a.checkReachOfAll(ctx, ids); err != nil {
		return nil, err
	}
	return PlanBatches(ctx, a.governor, ids, From(ctx).Principal())
}

// UndoAll begins an undo job, if the caller may decide every one of its operations.
func (a *Authorizer) UndoAll(ctx context.Context, ids []string) (job string, _ error) {
	if err := a.checkReachOfAll(ctx, ids); err != nil {
		return "", err
	}
	return a.governor.UndoAll(ctx, ids, From(ctx).Principal())
}

func (a *Authorizer) checkReachOfAll(ctx context.Context, ids []string) error {
	if c := From(ctx); c.Selector == "" && c.Role != Monitor {
		return nil // this token reaches all, so none need be read
	}
	for _, id := range ids {
		if err := a.checkReach(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// UndoReport reports on an undo job, if the caller may see every one of its operations.
// Otherwise it gives [govern.ErrNotFound].
func (a *Authorizer) UndoReport(ctx context.Context, job string) ([]govern.UndoStep, error) {
	steps, err := a.governor.UndoReport(ctx, job)
	if err != nil {
		return nil, err
	}
	if c := From(ctx); c.SeesAll() && c.Selector == "" && a.tenant(c) == nil {
		return steps, nil
	}
	for _, step := range steps {
		op, err := a.governor.Operation(ctx, step.Operation)
		switch {
		case errors.Is(err, govern.ErrNotFound) && step.Tool == "":
			// It has been erased or pruned, and its step tells nothing about it.
		case err != nil:
			return nil, err
		case !a.maySee(ctx, op):
			return nil, govern.ErrNotFound
		}
	}
	return steps, nil
}
