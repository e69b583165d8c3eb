package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/sources"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/printable"
	"github.com/helve/helve/lint"
)

func (a *cli) lintCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use: "lint", Short: "Find what makes models fail with the tools", Args: cobra.NoArgs,
		Example: "  helve lint --openapi api.yaml --strict",
		RunE: a.withTools(func(cmd *cobra.Command, w *workspace, _ []string) error {
			tools := w.tools.Definitions(cmd.Context())
			out := cmd.OutOrStdout()
			report := lint.Check(tools)
			report.Findings = withoutSettled(report.Findings, w)
			for _, s := range w.live.Set().Sources {
				report.Findings = append(report.Findings, lintDescription(cmd, s, report)...)
			}
			report.Findings = append(report.Findings, lintRules(w.config, w.live.Set())...)
			failures := 0
			for _, f := range report.Findings {
				level := "warning"
				if f.IsError() || strict {
					level = "error"
					failures++
				}
				fmt.Fprintf(out, "%s: %s\n", level, printable.Text(f.String()))
			}
			if err := printSizes(out, tools, report.Sizes); err != nil {
				return err
			}
			if failures > 0 {
				return fmt.Errorf("errors found: %d", failures)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "count warnings as errors")
	return a.selectFlag(cmd)
}

// withoutSettled drops the findings that the configuration has answered: those about a risk
// that it states, and about the length of a list that it does not show whole.
func withoutSettled(findings []lint.Finding, w *workspace) []lint.Finding {
	isRated := map[string]bool{}
	for _, s := range w.live.Set().Sources {
		for _, op := range s.Operations {
			isRated[op.Definition.Name] = op.Definition.Risk != helve.Unrated
		}
	}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool {
		return f.Rule == lint.RuleRisk && isRated[f.Tool] || f.Rule == lint.RuleCount && w.config.Disclose != nil
	})
}

// printSizes prints a table of the tools' sizes, largest first, and their total.
func printSizes(out io.Writer, tools []helve.Definition, sizes map[string]int) error {
	slices.SortStableFunc(tools, func(a, b helve.Definition) int { return cmp.Compare(sizes[b.Name], sizes[a.Name]) })
	rows := [][]string{{"BYTES", "TOOL"}}
	total := 0
	for _, def := range tools {
		rows = append(rows, []string{fmt.Sprint(sizes[def.Name]), def.Name})
		total += sizes[def.Name]
	}
	rows = append(rows, []string{fmt.Sprint(total), "in all"})
	return printTable(out, rows)
}

// lintDescription prints a warning for each fault in a source's OpenAPI description.
// It returns a finding for each tool in the report whose undo is faulty.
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
				fmt.Fprintln(cmd.OutOrStdout(), printable.Text(change.String()))
				if change.Breaking {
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
