package main

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helve/helve/govern"
)

func (a *cli) auditCommand() *cobra.Command {
	var earlier govern.Head
	verify := &cobra.Command{
		Use: "verify", Short: "Check the log, and print its head", Args: cobra.NoArgs,
		Example: `  helve audit verify > head.txt
  helve audit verify --head "$(cat head.txt)"`,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			head, err := gov.Verify(cmd.Context(), earlier)
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "All %d records are verified.\n", head.Seq)
				_, err = fmt.Fprintln(cmd.OutOrStdout(), head)
			}
			return err
		}),
	}
	verify.Flags().Func("head", "an earlier `head`, which must still be in the log", func(text string) error { return earlier.UnmarshalText([]byte(text)) })

	var f govern.RecordFilter
	export := &cobra.Command{
		Use: "export", Short: "Print the log as JSON Lines", Args: cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			out := bufio.NewWriter(cmd.OutOrStdout())
			return errors.Join(gov.Export(cmd.Context(), out, f), out.Flush())
		}),
	}
	export.Flags().StringVar(&f.Principal, "principal", "", "only for this user")
	export.Flags().StringVar(&f.Tool, "tool", "", "only of this tool")
	export.Flags().StringVar(&f.Operation, "operation", "", "only of this operation")
	return group("audit", "Verify and export the audit log", verify, export)
}
