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
)

// undoSeveral undoes operations in one job: those named, or the writes of the named one's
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
	plan, err := gov.PlanUndo(ctx, ids, by)
	if err != nil {
		return err
	}
	if err := printPlan(cmd.ErrOrStderr(), plan); err != nil {
		return err
	}
	if err := a.installFor(cmd, gov, plan); err != nil {
		return err
	}
	job, err := gov.UndoAll(ctx, ids, by)
	if err != nil {
		return err
	}
	if err := waitForUndos(ctx, gov, plan); err != nil {
		return fmt.Errorf("stopped waiting for the undo job %s, which a server will go on with: %w", job, err)
	}
	return printUndoReport(cmd, gov, job)
}

func conversationWrites(ctx context.Context, gov *govern.Governor, op govern.Operation, by helve.Principal) ([]string, error) {
	if op.Conversation == "" {
		return nil, fmt.Errorf("%s came with no conversation; name the operations to undo instead", op.ID)
	}
	return gov.ConversationWrites(ctx, op.Principal.ID, op.Conversation, by)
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
	if !a.install(cmd, gov, due[0].Tool) {
		warn(cmd, "waiting for a server to do the work, which goes on if this command is stopped")
		return nil
	}
	for _, step := range due {
		if gov.Check(cmd.Context(), step.Operation) != nil {
			return toolDiffers(step.Tool)
		}
	}
	return nil
}

// waitForUndos returns when a job has ended. The end of one undo begins the next, so it is
// enough to wait for each in turn.
func waitForUndos(ctx context.Context, gov *govern.Governor, plan []govern.UndoStep) error {
	for _, step := range plan {
		op, err := gov.Operation(ctx, step.Operation)
		if err == nil && op.State == govern.Undoing {
			op, err = gov.Wait(ctx, op.ID)
		}
		if err != nil || op.State != govern.Undone {
			return err
		}
	}
	return nil
}

// printUndoReport prints each operation's id and state, and why if it still stands. It then
// returns an error unless all are undone.
func printUndoReport(cmd *cobra.Command, gov *govern.Governor, job string) error {
	steps, err := gov.UndoReport(cmd.Context(), job)
	if err != nil {
		return err
	}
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
			outcome += ": " + printable(step.Reason)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s %s (%s)\n", op.ID, op.State, outcome)
	}
	if standing > 0 {
		return fmt.Errorf("the undo stopped, and %d of %d operations are not undone", standing, len(steps))
	}
	return nil
}
