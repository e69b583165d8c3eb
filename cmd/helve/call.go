package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/printable"
)

func (a *cli) callCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "call NAME [JSON|-]", Short: "Call a tool", Args: cobra.RangeArgs(1, 2), ValidArgsFunction: a.completeTool,
		Example: `  helve call list_customers '{"keyword":"acme"}'
  helve call create_followup - --yes < followup.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.config()
			if err != nil {
				return err
			}
			call := helve.Call{Name: args[0]}
			if call.Arguments, err = readArguments(cmd, args[1:]); err != nil {
				return err
			}
			if a.isGoverned(c) {
				return a.callGoverned(cmd, c, call, yes)
			}
			options := []helve.Option{wholeResults}
			if yes {
				confirm := func(context.Context, *helve.Request) (bool, error) { return true, nil }
				options = append(options, helve.WithGate(helve.Confirm(confirm)))
			}
			w, err := a.open(cmd, c, nil, options...)
			if err != nil {
				return err
			}
			ctx := helve.WithPrincipal(cmd.Context(), a.principal())
			return printResult(cmd, w.registry.Call(ctx, call), yes)
		},
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "confirm an R3 call, as the user")
	return a.userFlag(cmd)
}

func (a *cli) completeTool(cmd *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		collect := a.withTools(func(cmd *cobra.Command, w *workspace, _ []string) error {
			for _, def := range w.tools.Definitions(cmd.Context()) {
				names = append(names, cobra.CompletionWithDesc(def.Name, printable.Text(summary(def))))
			}
			return nil
		})
		_ = collect(cmd, args) // with no tools there is nothing to offer
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

var wholeResults = helve.WithLimits(helve.Limits{ResultBytes: math.MaxInt})

// callGoverned makes a call under rules and audit. With yes, the user then approves it
// if it is R3. An R4 call stays pending: yes does not count as one of its approvals.
func (a *cli) callGoverned(cmd *cobra.Command, c *config.Config, call helve.Call, yes bool) error {
	gov, err := a.governor(cmd, c, govern.WithWorkers(0), govern.WithWait(0))
	if err != nil {
		return err
	}
	defer gov.Close()
	w, err := a.open(cmd, c, gov, wholeResults)
	if err != nil {
		return err
	}
	ctx := helve.WithPrincipal(cmd.Context(), a.principal())
	result := w.registry.Call(ctx, call)
	if result.Failure == nil || result.Failure.Code != helve.CodePending {
		return printResult(cmd, result, yes)
	}
	op, err := gov.Operation(ctx, result.Operation)
	if err == nil && yes && op.State == govern.Pending && op.Risk == helve.R3 {
		_, err = gov.Approve(ctx, op.ID, a.principal())
	}
	if err == nil {
		op, err = gov.Wait(ctx, op.ID)
	}
	if err != nil {
		return err
	}
	if op.State == govern.Pending {
		return fmt.Errorf("%s is %s and has not run: operation %s is pending. Decide it with \"helve operations approve %[3]s\"", op.Tool, op.Risk, op.ID)
	}
	if result, err = gov.Result(ctx, op.ID); err != nil {
		return err
	}
	return printResult(cmd, result, yes)
}

func readArguments(cmd *cobra.Command, args []string) ([]byte, error) {
	if len(args) == 0 {
		return nil, nil
	}
	if args[0] != "-" {
		return []byte(args[0]), nil
	}
	data, err := document.ReadAll(cmd.InOrStdin(), "the standard input")
	if err != nil {
		return nil, err
	}
	return document.Text(data)
}

func printResult(cmd *cobra.Command, result helve.Result, confirmed bool) error {
	for _, repair := range result.Repairs {
		warn(cmd, fmt.Sprintf("repaired the arguments%s: %s", repair.Path, repair.Message))
	}
	switch {
	case result.Failure == nil:
		_, err := fmt.Fprintln(cmd.OutOrStdout(), result.Text())
		return err
	case result.Failure.Code == helve.CodeApprovalRequired && !confirmed:
		return errors.New(result.Text() + "\nAn R3 call runs with --yes.")
	}
	return errors.New(result.Text())
}
