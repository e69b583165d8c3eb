package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

func (a *cli) operationsCommand() *cobra.Command {
	show := &cobra.Command{
		Use: "show ID", Short: "Print an operation as JSON, with its preview", Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeOperation,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, args []string) error {
			op, err := gov.Operation(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), op)
		}),
	}
	return group("operations", "List and decide governed calls", a.listOperationsCommand(), show,
		a.decideCommand("approve", "Approve a pending operation, and run it if that is enough"),
		a.reviseCommand(),
		a.decideCommand("deny", "Deny a pending operation"),
		a.decideCommand("cancel", "Stop an operation that has not ended"),
		a.decideCommand("settle", "Say whether an unknown operation or a failed undo took effect"),
		a.decideCommand("undo", "Undo an operation, or several, newest first"))
}

func (a *cli) listOperationsCommand() *cobra.Command {
	var f govern.OperationFilter
	var states []string
	cmd := &cobra.Command{
		Use: "list", Short: "List operations, newest first", Args: cobra.NoArgs, Example: "  helve operations list --state pending,unknown",
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			for _, state := range states {
				if !slices.Contains(access.States, govern.State(state)) {
					return fmt.Errorf("%q is not a state; use one of %s", state, access.States)
				}
				f.States = append(f.States, govern.State(state))
			}
			operations, err := gov.Operations(cmd.Context(), f)
			if err != nil {
				return err
			}
			rows := [][]string{{"ID", "STATE", "RISK", "USER", "TOOL", "CREATED", "ARGUMENTS"}}
			for _, op := range operations {
				arguments := string(op.Arguments)
				if len(arguments) > 80 {
					arguments = fmt.Sprintf("%.60s… (show has all)", arguments)
				}
				rows = append(rows, []string{op.ID, string(op.State), op.Risk.String(), op.Principal.ID, op.Tool, when(op.CreatedAt), arguments})
			}
			return printTable(cmd.OutOrStdout(), rows)
		}),
	}
	cmd.Flags().StringSliceVar(&states, "state", nil, "only in these states")
	cmd.Flags().StringVar(&f.Principal, "principal", "", "only for this user")
	cmd.Flags().StringVar(&f.Tool, "tool", "", "only of this tool")
	cmd.Flags().IntVar(&f.Limit, "limit", 100, "how many to show, up to 1000")
	return cmd
}

func (a *cli) completeOperation(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	collect := a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
		operations, err := gov.Operations(cmd.Context(), govern.OperationFilter{})
		for _, op := range operations {
			ids = append(ids, cobra.CompletionWithDesc(op.ID, op.Tool+", "+string(op.State)))
		}
		return err
	})
	_ = collect(cmd, args) // with no database there is nothing to offer
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (a *cli) decideCommand(verb, short string) *cobra.Command {
	decision := access.Decision{Verb: verb}
	var conversation bool
	cmd := &cobra.Command{
		Use: verb + " ID", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeOperation,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, args []string) error {
			decision.Version = shownVersion(cmd)
			if conversation || len(args) > 1 {
				if decision.Force || decision.Version != nil {
					return errors.New("nothing was decided: --force and --version are for one operation at a time")
				}
				return a.undoSeveral(cmd, gov, args, conversation)
			}
			ctx := cmd.Context()
			op, err := gov.Operation(ctx, args[0])
			if err != nil {
				return err
			}
			// runs says that this process does the work itself. Otherwise it is left to a server.
			runs := false
			startsWork := verb == "approve" || verb == "undo"
			var loadErr error
			if startsWork {
				runs, loadErr = a.loadTool(cmd, gov, op.Tool)
			}
			if runs && !decision.Force && gov.Check(ctx, op.ID) != nil {
				return toolDiffers(op.Tool)
			}
			op, err = decision.Apply(ctx, gov, op.ID, a.decider(op))
			if err == nil && runs {
				op, err = gov.Wait(ctx, op.ID)
			} else if err == nil && startsWork {
				op, err = awaitServer(ctx, gov, op)
			}
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), op.ID, op.State)
			switch {
			case op.State == govern.Pending && len(op.Approvals) == 0:
				return fmt.Errorf("it has not run: %s. See what it would now change with \"helve operations show %s\"", op.Reason, op.ID)
			case op.State == govern.Pending:
				warn(cmd, "it needs the approval of one more person")
			case startsWork && isUnderWay(op.State):
				warnNotLoaded(cmd, loadErr)
				warn(cmd, "a server has yet to do the work; see how it ends with \"helve operations show "+op.ID+"\"")
			case startsWork && op.State != govern.Succeeded && op.State != govern.Undone:
				return fmt.Errorf("the operation is %s: %s", op.State, op.Reason)
			}
			return nil
		}),
	}
	switch verb {
	case "approve":
		cmd.Flags().StringArrayVar(&a.groups, "group", nil, "approve as a member of this group; can be repeated")
	case "undo":
		cmd.Use = "undo ID..."
		cmd.Args = cobra.MinimumNArgs(1)
		cmd.Flags().BoolVar(&conversation, "conversation", false, "undo all the writes of its conversation, newest first")
		cmd.Flags().BoolVar(&decision.Force, "force", false, "undo it although a check has failed, which can overwrite a later change")
		cmd.MarkFlagsMutuallyExclusive("conversation", "force")
	case "settle":
		cmd.Flags().BoolVar(&decision.TookEffect, "took-effect", false, "what was found: --took-effect or --took-effect=false")
		_ = cmd.MarkFlagRequired("took-effect")
		fallthrough
	case "deny":
		cmd.Flags().StringVar(&decision.Reason, "reason", "", "why, for the model and the log")
	}
	return a.userFlag(versionFlag(cmd))
}

const (
	// serverWait is how long a decision waits for a server to carry it out. There may be none.
	serverWait = 2 * time.Second
	// serverPoll is how often it looks meanwhile.
	serverPoll = 50 * time.Millisecond
)

func isUnderWay(state govern.State) bool {
	return state == govern.Approved || state == govern.Running || state == govern.Undoing
}

// awaitServer returns an operation once a server has finished its work, or as it is after
// serverWait. It only reads, whereas Governor.Wait would try to do the work here.
func awaitServer(ctx context.Context, gov *govern.Governor, op govern.Operation) (govern.Operation, error) {
	deadline := time.Now().Add(serverWait)
	for isUnderWay(op.State) && time.Now().Before(deadline) {
		time.Sleep(serverPoll)
		latest, err := gov.Operation(ctx, op.ID)
		if err != nil {
			return op, fmt.Errorf("the decision is made, but its outcome could not be read: %w", err)
		}
		op = latest
	}
	return op, nil
}

func (a *cli) reviseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "revise ID ARGUMENTS",
		Short: "Replace a pending operation with one that has other arguments",
		Long: "Replace a pending operation with one that has other arguments, and print the new one's id.\n" +
			`ARGUMENTS is all of them, as a JSON object. A secret that is left as "[secret]" keeps its value.`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeOperation,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, args []string) error {
			ctx := cmd.Context()
			op, err := gov.Operation(ctx, args[0])
			if err != nil {
				return err
			}
			if !a.install(cmd, gov, op.Tool) {
				return fmt.Errorf("nothing was changed: an edit is checked by its tool, and %s is not among the tools here. Use the configuration of the server that took the call", op.Tool)
			}
			if gov.Check(ctx, op.ID) != nil {
				return toolDiffers(op.Tool)
			}
			op, err = gov.Revise(access.IfVersion(ctx, shownVersion(cmd)), op.ID, a.decider(op), []byte(args[1]))
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), op.ID, op.State)
			return nil
		}),
	}
	return a.userFlag(versionFlag(cmd))
}

func versionFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Int64("version", 0, `do nothing unless it still has this version, which "show" prints`)
	return cmd
}

// shownVersion returns the value of --version, or nil if that was not given.
func shownVersion(cmd *cobra.Command) *int64 {
	if !cmd.Flags().Changed("version") {
		return nil
	}
	version, _ := cmd.Flags().GetInt64("version") // versionFlag has declared it
	return &version
}

func toolDiffers(tool string) error {
	return fmt.Errorf("nothing was decided: %s here has another schema or base URL than when it was called. "+
		"Use the flags of the server that took the call, or deny it; an undo may need --force", tool)
}

// install is loadTool, with a warning in place of its error.
func (a *cli) install(cmd *cobra.Command, gov *govern.Governor, tool string) bool {
	found, err := a.loadTool(cmd, gov, tool)
	warnNotLoaded(cmd, err)
	return found
}

// loadTool gives the governor the configuration's tools, so that this process can carry
// out a decision when no server is running. It reports whether the tool is among them.
func (a *cli) loadTool(cmd *cobra.Command, gov *govern.Governor, tool string) (bool, error) {
	c, err := a.config()
	if errors.Is(err, errNoTools) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	w, err := a.open(cmd, c, gov)
	if err != nil {
		return false, err
	}
	_, found := w.registry.Lookup(cmd.Context(), tool)
	return found, nil
}

// warnNotLoaded gives the first line of loadTool's error, if there is one.
func warnNotLoaded(cmd *cobra.Command, err error) {
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		warn(cmd, "the tools cannot be loaded here: "+first)
	}
}
