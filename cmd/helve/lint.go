package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/sources"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/lint"
)

func (a *cli) lintCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use: "lint", Short: "Find what makes models fail with the tools", Args: cobra.NoArgs,
		Example: "  helve lint --openapi api.yaml --strict",
		RunE: a.withTools(func(cmd *cobra.Command, w *workspace, _ []string) error {
			tools, out := w.tools.Definitions(cmd.Context()), cmd.OutOrStdout()
			report, failures, total := lint.Check(tools), 0, 0
			for _, s := range w.live.Set().Sources {
				report.Findings = append(report.Findings, lintDescription(cmd, s, report)...)
			}
			for _, f := range report.Findings {
				level := "warning"
				if f.IsError() || strict {
					level, failures = "error", failures+1
				}
				fmt.Fprintf(out, "%s: %s\n", level, printable(f.String()))
			}
			slices.SortStableFunc(tools, func(a, b helve.Definition) int { return cmp.Compare(report.Sizes[b.Name], report.Sizes[a.Name]) })
			rows := [][]string{{"BYTES", "TOOL"}}
			for _, def := range tools {
				rows, total = append(rows, []string{fmt.Sprint(report.Sizes[def.Name]), def.Name}), total+report.Sizes[def.Name]
			}
			if err := printTable(out, append(rows, []string{fmt.Sprint(total), "in all"})); err != nil || failures == 0 {
				return err
			}
			return fmt.Errorf("errors found: %d", failures)
		}),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "count warnings as errors")
	return a.selectFlag(cmd)
}

// lintDescription warns of faults in a source's description, and returns those in the
// undos of the tools that are reported on.
func lintDescription(cmd *cobra.Command, s *sources.Source, report lint.Report) (findings []lint.Finding) {
	if s.Description == nil {
		return nil
	}
	for _, finding := range s.Description.Validate(cmd.Context()) {
		warn(cmd, s.Name+": the description is not valid: "+finding)
	}
	for _, op := range s.Operations {
		if _, selected := report.Sizes[op.Definition.Name]; !selected {
			continue
		}
		if err := s.Description.CheckUndo(cmd.Context(), op); err != nil {
			findings = append(findings, lint.Finding{Tool: op.Definition.Name, Rule: lint.RuleUndo, Message: err.Error()})
		}
	}
	return findings
}

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use: "diff OLD NEW", Short: "Compare two saved lists of tools, and fail on a breaking change", Args: cobra.ExactArgs(2),
		Example: "  helve list --format mcp > new.json\n  helve diff old.json new.json",
		RunE: func(cmd *cobra.Command, files []string) error {
			var lists [2][]helve.Definition
			for i, file := range files {
				data, err := document.ReadFile(file)
				if err != nil {
					return err
				}
				if lists[i], err = lint.Parse(data); err != nil {
					return fmt.Errorf("%s: %w", file, err)
				}
			}
			breaking := 0
			for _, change := range lint.Diff(lists[0], lists[1]) {
				if fmt.Fprintln(cmd.OutOrStdout(), printable(change.String())); change.Breaking {
					breaking++
				}
			}
			if breaking > 0 {
				return fmt.Errorf("breaking changes: %d", breaking)
			}
			return nil
		},
	}
}
