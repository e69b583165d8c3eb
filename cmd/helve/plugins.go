package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/sources"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/printable"
)

func (a *cli) pluginsCommand() *cobra.Command {
	diff := &cobra.Command{
		Use: "diff", Short: "Show the tools that the lock file withholds, and fail if there are any", Args: cobra.NoArgs,
		RunE: a.withTools(func(cmd *cobra.Command, w *workspace, _ []string) error {
			withheld, err := w.live.Set().Unpinned()
			printUnpinned(cmd, withheld)
			if len(withheld) > 0 {
				return fmt.Errorf(`tools withheld: %d; "helve plugins accept" pins them as they are`, len(withheld))
			}
			return err
		}),
	}
	accept := &cobra.Command{
		Use: "accept [TOOL...]", Short: "Pin the withheld tools as they now are: all, or those named",
		RunE: a.withTools(func(cmd *cobra.Command, w *workspace, names []string) error {
			withheld, err := w.live.Set().Unpinned()
			if err != nil {
				return err
			}
			for _, name := range names {
				if !slices.ContainsFunc(withheld, func(u sources.Unpinned) bool { return u.Is.Name == name }) {
					return fmt.Errorf(`no withheld tool is named %s; use the name that "helve plugins diff" shows`, name)
				}
			}
			if len(names) > 0 {
				withheld = slices.DeleteFunc(withheld, func(u sources.Unpinned) bool { return !slices.Contains(names, u.Is.Name) })
			}
			printUnpinned(cmd, withheld)
			return w.live.Set().Accept(withheld)
		}),
	}
	return group("plugins", "Review and pin the tools of plugins", diff, accept)
}

// printUnpinned shows in full each part that has changed, since the harm may be in one sentence.
func printUnpinned(cmd *cobra.Command, tools []sources.Unpinned) {
	parts := func(def *helve.Definition) []string {
		if def == nil {
			return make([]string, 5)
		}
		output := ""
		if schema, err := jsontree.Parse(string(def.OutputSchema)); err == nil {
			output = "output schema: " + schema.Sorted().String()
		}
		schema, _ := jsontree.Parse(string(def.InputSchema))
		return []string{
			fmt.Sprintf("title: %q", def.Title),
			fmt.Sprintf("description: %q", def.Description),
			fmt.Sprintf("risk: %s, idempotent: %t", def.Risk, def.Idempotent),
			"schema: " + schema.Sorted().String(),
			output,
		}
	}
	for _, u := range tools {
		fmt.Fprintln(cmd.OutOrStdout(), printable.Text(u.Is.Name+" of "+u.Source))
		was := parts(u.Was)
		for i, is := range parts(&u.Is) {
			if was[i] != is && was[i] != "" {
				fmt.Fprintln(cmd.OutOrStdout(), "-", printable.Text(was[i]))
			}
			if was[i] != is && is != "" {
				fmt.Fprintln(cmd.OutOrStdout(), "+", printable.Text(is))
			}
		}
	}
}
