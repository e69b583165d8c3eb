package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/printable"
)

// undoSeveral undoes operations, newest first: those named, or the writes of the named one's
// conversation. It lists the plan on standard error, and the outcomes on standard output.
func (a *cli) undoSeveral(cmd *cobra.Command, gov *govern.Governor, ids []string, conversation bool) error {
	ctx := cmd.Context()
	if conversation && len(ids) > 1 {
		return errors.New("--conversation takes the id of one operation in it")
	}
	named, err := gov.Operation(ctx, ids[0])
	if err != nil {
		return err
	}
	by := a.decider(named)
	if conversation {
		if ids, err = conversationWrites(ctx, gov, named, by); err != nil {
			return err
		}
		if len(ids) == 0 {
			warn(cmd, "no write of that conversation is left to undo")
			return nil
		}
	}
	plan, err := access.PlanBatches(ctx, gov, ids, by)
	if err != nil {
		return err
	}
	if err := printPlan(cmd.ErrOrStderr(), plan); err != nil {
		return err
	}
	if err := a.installFor(cmd, gov, plan); err != nil {
		return err
	}
	steps, err := undoBatches(ctx, gov, plan, by)
	if err != nil {
		return err
	}
	return printUndoReport(cmd, gov, steps)
}

// undoBatches runs a job for each batch of a plan until one stops, and returns what became of every step.
func undoBatches(ctx context.Context, gov *govern.Governor, plan []govern.UndoStep, by helve.Principal) (steps []govern.UndoStep, _ error) {
	for batch := range slices.Chunk(plan, access.MaxUndoJob) {
		job, err := gov.UndoAll(ctx, access.IDsOf(batch), by)
		if err != nil {
			return nil, err
		}
		later := plan[len(steps)+len(batch):]
		allUndone, err := access.WaitForJob(ctx, gov, batch)
		if err != nil {
			err = fmt.Errorf("stopped waiting for the undo job %s, which a server will go on with: %w", job, err)
			if len(later) > 0 {
				err = fmt.Errorf("%w. Run this again for the %d older writes", err, len(later))
			}
			return nil, err
		}
		report, err := gov.UndoReport(ctx, job)
		if err != nil {
			return nil, err
		}
		steps = append(steps, report...)
		if !allUndone {
			return append(steps, access.Left(later)...), nil
		}
	}
	return steps, nil
}

func conversationWrites(ctx context.Context, gov *govern.Governor, op govern.Operation, by helve.Principal) ([]string, error) {
	if op.Conversation == "" {
		return nil, fmt.Errorf("%s came with no conversation; name the operations to undo instead", op.ID)
	}
	return gov.ConversationWrites(helve.WithPrincipal(ctx, by), op.Principal.ID, op.Conversation)
}

func printPlan(w io.Writer, plan []govern.UndoStep) error {
	rows := [][]string{{"ID", "TOOL", "SUBJECT", "PLAN"}}
	for _, step := range plan {
		intent := map[govern.UndoOutcome]string{
			govern.StepWaiting: "undo",
			govern.StepUndone:  "already undone",
			govern.StepRefused: "stop here: " + step.Reason,
			govern.StepLeft:    "leave",
		}[step.Outcome]
		rows = append(rows, []string{step.Operation, step.Tool, step.Subject, intent})
	}
	return printTable(w, rows)
}

// installFor loads the tools that a plan will use, and checks that they are still the same.
func (a *cli) installFor(cmd *cobra.Command, gov *govern.Governor, plan []govern.UndoStep) error {
	due := slices.DeleteFunc(slices.Clone(plan), func(step govern.UndoStep) bool { return step.Outcome != govern.StepWaiting })
	if len(due) == 0 {
		return nil
	}
	allHere := a.install(cmd, gov, due[0].Tool)
	if allHere {
		var err error
		allHere, err = checkTools(cmd.Context(), gov, due)
		if err != nil {
			return err
		}
	}
	if !allHere {
		warn(cmd, "waiting for a server to do the work, which goes on if this command is stopped")
	}
	return nil
}

// checkTools reports whether this process has the tool of every step. One that differs is an error.
func checkTools(ctx context.Context, gov *govern.Governor, steps []govern.UndoStep) (allHere bool, _ error) {
	allHere = true
	for _, step := range steps {
		err := gov.Check(ctx, step.Operation)
		failure, isFailure := errors.AsType[*helve.Failure](err)
		switch {
		case isFailure && failure.Code == helve.CodeUnknownTool:
			allHere = false
		case isFailure:
			return false, toolDiffers(step.Tool)
		case err != nil:
			return false, err
		}
	}
	return allHere, nil
}

// printUndoReport prints each operation's id and state, and why if it still stands. It then
// returns an error unless all are undone.
func printUndoReport(cmd *cobra.Command, gov *govern.Governor, steps []govern.UndoStep) error {
	standing := 0
	for _, step := range steps {
		if step.Outcome == govern.StepUndone {
			fmt.Fprintln(cmd.OutOrStdout(), step.Operation, govern.Undone)
			continue
		}
		standing++
		op, err := gov.Operation(cmd.Context(), step.Operation)
		if err != nil {
			return err
		}
		outcome := string(step.Outcome)
		if step.Reason != "" {
			outcome += ": " + printable.Text(step.Reason)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s %s (%s)\n", op.ID, op.State, outcome)
	}
	if standing > 0 {
		return fmt.Errorf("the undo stopped, and %d of %d operations are not undone", standing, len(steps))
	}
	return nil
}
