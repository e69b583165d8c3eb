package main

import (
	"bufio"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/ledger"
)

func (a *cli) auditCommand() *cobra.Command {
	return group("audit", "Verify, export, erase from and prune the audit log",
		a.verifyCommand(), a.exportCommand(), a.eraseCommand(), a.pruneCommand())
}

func (a *cli) verifyCommand() *cobra.Command {
	var earlier govern.Head
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check the log, and print its head",
		Args:  cobra.NoArgs,
		Example: `  helve audit verify > head.txt
  helve audit verify --head "$(cat head.txt)"`,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			head, err := gov.Verify(cmd.Context(), earlier)
			if err != nil {
				return err
			}
			pruned, err := ledger.Of(gov).Log.PrunedUpTo(cmd.Context())
			if err != nil {
				return err
			}
			if pruned == 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "All %d records are verified.\n", head.Seq)
			} else {
				fmt.Fprintf(cmd.ErrOrStderr(), "The log is verified up to record %d. It was pruned up to record %d.\n", head.Seq, pruned)
			}
			if earlier.Seq > 0 && earlier.Seq < pruned {
				warn(cmd, "the earlier head is among the pruned records, so it could not be compared; save heads more often than you prune")
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), head)
			return err
		}),
	}
	cmd.Flags().Func("head", "an earlier `head`, which must still be in the log", func(text string) error { return earlier.UnmarshalText([]byte(text)) })
	return cmd
}

func (a *cli) exportCommand() *cobra.Command {
	var f govern.RecordFilter
	var since, until, formatName string
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print the log as JSON Lines or CSV",
		Args:    cobra.NoArgs,
		Example: "  helve audit export --actor ann --since 2026-03-01 --until 2026-03-31 --format csv",
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			format, err := access.ExportFormatNamed(formatName)
			if err != nil {
				return err
			}
			f.Since, f.Until, err = auditlog.ParsePeriod(since, until)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			return errors.Join(format.Write(gov, cmd.Context(), out, f), out.Flush())
		}),
	}
	cmd.Flags().StringVar(&f.Principal, "principal", "", "only for this user")
	cmd.Flags().StringVar(&f.Tool, "tool", "", "only of this tool")
	cmd.Flags().StringVar(&f.Operation, "operation", "", "only of this operation")
	cmd.Flags().StringVar(&f.Outcome, "outcome", "", "only with this outcome")
	cmd.Flags().StringVar(&f.Actor, "actor", "", "only what this user or their agent did")
	cmd.Flags().StringVar(&since, "since", "", "only from this date or `time` on, in UTC unless it names a zone")
	cmd.Flags().StringVar(&until, "until", "", "only up to the end of this date or `time`")
	cmd.Flags().StringVar(&formatName, "format", "jsonl", "jsonl or csv")
	return cmd
}

func (a *cli) eraseCommand() *cobra.Command {
	var user string
	cmd := &cobra.Command{
		Use:   "erase --user ID",
		Short: "Erase a user's data, for good",
		Long: `Delete a user's operations and tokens, and take their id, arguments and details out of
the audit log, which still verifies. It refuses while the user has open operations.
If it is interrupted, run it again.`,
		Args: cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			removed, err := gov.Erase(cmd.Context(), user, a.operator())
			if err != nil {
				return err
			}
			if removed == (govern.Removed{}) {
				warn(cmd, "no operation or record has this id; it must match exactly, letter case included")
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Deleted %d operations, and erased the user from %d records.\n", removed.Operations, removed.Records)
			return err
		}),
	}
	cmd.Flags().StringVar(&user, "user", "", "the `ID` of the user to erase")
	_ = cmd.MarkFlagRequired("user")
	return cmd
}

func (a *cli) pruneCommand() *cobra.Command {
	var before time.Time
	cmd := &cobra.Command{
		Use:   "prune --before TIME",
		Short: "Drop old records and operations, for good",
		Long: `Drop the operations that ended before a time, and the records from before it. Open
operations are spared, with their records. If it is interrupted, run it again.`,
		Example: "  helve audit prune --before 2026-01-01T00:00:00Z",
		Args:    cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			removed, err := gov.Prune(cmd.Context(), before, a.operator())
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Dropped %d operations and %d records.\n", removed.Operations, removed.Records)
			return err
		}),
	}
	cmd.Flags().Func("before", "a `time` in RFC 3339", func(text string) error {
		if before.UnmarshalText([]byte(text)) != nil {
			return errors.New("write it as in 2026-01-01T00:00:00Z")
		}
		return nil
	})
	_ = cmd.MarkFlagRequired("before")
	return a.userFlag(cmd)
}
