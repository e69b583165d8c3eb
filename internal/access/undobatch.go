package access

import (
	"context"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
)

// More writes than one job takes are undone in batches. Each batch is a job, and begins when
// the one before it is all undone.

// PlanBatches is [govern.Governor.PlanUndo] for any number of writes.
func PlanBatches(ctx context.Context, gov *govern.Governor, ids []string, by helve.Principal) (plan []govern.UndoStep, _ error) {
	if len(ids) <= MaxUndoJob {
		return gov.PlanUndo(ctx, ids, by)
	}
	ordered, err := inUndoOrder(ctx, gov, ids, by)
	if err != nil {
		return nil, err
	}
	stopped := false
	for batch := range slices.Chunk(ordered, MaxUndoJob) {
		steps, err := gov.PlanUndo(ctx, batch, by)
		if err != nil {
			return nil, err
		}
		if stopped {
			steps = Left(steps)
		}
		stopped = stopped || slices.ContainsFunc(steps, func(step govern.UndoStep) bool { return step.Outcome == govern.StepRefused })
		plan = append(plan, steps...)
	}
	return plan, nil
}

// inUndoOrder sorts ids as one job would. The governor sorts only a job's worth at a time, so
// this is an insertion sort that moves half a job at each step.
func inUndoOrder(ctx context.Context, gov *govern.Governor, ids []string, by helve.Principal) (ordered []string, _ error) {
	const half = MaxUndoJob / 2
	for more := range slices.Chunk(withoutRepeats(ids), half) {
		last := max(len(ordered)-half, 0)
		ordered = append(ordered, more...)
		for start := last; start >= 0; start -= half {
			window := ordered[start:min(start+MaxUndoJob, len(ordered))]
			steps, err := gov.PlanUndo(ctx, window, by)
			if err != nil {
				return nil, err
			}
			if slices.Equal(window, IDsOf(steps)) {
				break
			}
			copy(window, IDsOf(steps))
		}
	}
	return ordered, nil
}

func withoutRepeats(ids []string) (distinct []string) {
	seen := map[string]bool{}
	for _, id := range ids {
		if !seen[id] {
			distinct = append(distinct, id)
		}
		seen[id] = true
	}
	return distinct
}

// IDsOf returns the operations of some steps.
func IDsOf(steps []govern.UndoStep) (ids []string) {
	for _, step := range steps {
		ids = append(ids, step.Operation)
	}
	return ids
}

// Left returns planned steps as they stand if the undo stops before it comes to them.
func Left(steps []govern.UndoStep) (left []govern.UndoStep) {
	for _, step := range steps {
		if step.Outcome != govern.StepUndone {
			step.Outcome = govern.StepLeft
			step.Reason = ""
		}
		left = append(left, step)
	}
	return left
}

// WaitForJob returns when the job for some steps has ended, and reports whether all are undone.
// The end of one undo begins the next, so it is enough to wait for each in turn.
func WaitForJob(ctx context.Context, gov *govern.Governor, steps []govern.UndoStep) (allUndone bool, _ error) {
	for _, step := range steps {
		op, err := gov.Operation(ctx, step.Operation)
		if err == nil && op.State == govern.Undoing {
			op, err = gov.Wait(ctx, op.ID)
		}
		if err != nil || op.State != govern.Undone {
			return false, err
		}
	}
	return true, nil
}

// UndoInBatches is UndoAll for any number of writes, and returns the id of each batch's job.
// Only the first is stored by then. This process begins the others, until its governor closes.
func (a *Authorizer) UndoInBatches(ctx context.Context, ids []string) (jobs []string, _ error) {
	if len(ids) <= MaxUndoJob {
		job, err := a.UndoAll(ctx, ids)
		return []string{job}, err
	}
	plan, err := a.PlanUndo(ctx, ids)
	if err != nil {
		return nil, err
	}
	batches := slices.Collect(slices.Chunk(plan, MaxUndoJob))
	first, err := a.UndoAll(ctx, IDsOf(batches[0]))
	if err != nil {
		return nil, err
	}
	jobs = []string{first}
	for _, batch := range batches[1:] {
		jobs = append(jobs, batch[0].Operation)
	}
	go a.beginLaterBatches(context.WithoutCancel(ctx), batches)
	return jobs, nil
}

// beginLaterBatches stops at any error. A report then shows which batches have not begun.
func (a *Authorizer) beginLaterBatches(ctx context.Context, batches [][]govern.UndoStep) {
	for i, next := range batches[1:] {
		allUndone, err := WaitForJob(ctx, a.governor, batches[i])
		if err != nil || !allUndone {
			return
		}
		if _, err := a.UndoAll(ctx, IDsOf(next)); err != nil {
			return
		}
	}
}
