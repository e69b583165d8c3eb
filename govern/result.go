package govern

import (
	"context"
	"errors"

	"github.com/helve/helve"
)

// Result returns what a model is told of an operation now: its whole result once it has
// succeeded, and until then a failure that says where it stands.
func (g *Governor) Result(ctx context.Context, id string) (helve.Result, error) {
	op, err := g.load(ctx, id, partEnding)
	if err != nil {
		return helve.Result{}, err
	}
	return op.answer(), nil
}

// Check reports why this process could not run or undo an operation: it lacks the tool,
// or has it with another contract or target. A process that may be set up differently
// from the one that took the call asks before it approves, which would end the operation.
func (g *Governor) Check(ctx context.Context, id string) error {
	op, err := g.load(ctx, id, partArguments, partSecrets)
	if err != nil || !op.mayBeCalled() {
		return err
	}
	runner := g.runner.Load()
	if runner == nil {
		return errors.New("the governor has no registry")
	}
	call, err := op.storedCall()
	if err != nil {
		return err
	}
	var failure *helve.Failure
	if op.State.takesRepeats() {
		_, failure = runner.Inspect(call)
	} else {
		failure = runner.CheckUndo(call)
	}
	if failure != nil {
		return failure
	}
	return nil
}
