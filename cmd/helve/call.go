package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/document"
)

func (a *cli) callCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "call NAME [JSON|-]", Short: "Call a tool", Args: cobra.RangeArgs(1, 2),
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
			options := []helve.Option{helve.WithLimits(helve.Limits{ResultBytes: math.MaxInt})}
			if yes {
				options = append(options, helve.WithGate(helve.Confirm(func(context.Context, *helve.Request) (bool, error) { return true, nil })))
			}
			w, err := a.open(cmd, c, options...)
			if err != nil {
				return err
			}
			return printResult(cmd, w.registry.Call(helve.WithPrincipal(cmd.Context(), a.principal()), call), yes)
		},
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "confirm an R3 call, as the user")
	return a.userFlag(cmd)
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
