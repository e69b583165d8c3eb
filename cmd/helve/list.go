package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/search"
)

var formats = []string{"table", "mcp", "openai", "anthropic", "gemini", "keelbase"}

func (a *cli) listCommand() *cobra.Command {
	var format string
	var changes bool
	cmd := &cobra.Command{
		Use: "list", Short: "List the tools", Args: cobra.NoArgs,
		Example: "  helve list --openapi api.yaml --select 'risk<=R1'\n  helve list --format mcp > tools.json",
		PreRunE: func(*cobra.Command, []string) error {
			if !slices.Contains(formats, format) {
				return fmt.Errorf("%q is not a format; use %s", format, strings.Join(formats, ", "))
			}
			if changes && format != "table" {
				return errors.New("--changes prints a table, so it does not go with --format")
			}
			return nil
		},
		RunE: a.withTools(func(cmd *cobra.Command, w *workspace, _ []string) error {
			tools := w.tools.Definitions(cmd.Context())
			out := cmd.OutOrStdout()
			switch format {
			case "table":
				if changes {
					return printChanges(out, tools)
				}
				return printTools(out, tools)
			case "keelbase":
				return printKeelBase(cmd, w)
			case "mcp":
				return printList(out, `{"tools":[]}`, tools, func(def helve.Definition) any { return helvemcp.Tool(def) })
			}
			frame := `[]`
			if format == "gemini" && len(tools) > 0 {
				frame = `[{"functionDeclarations":[]}]`
			}
			return printList(out, frame, tools, func(def helve.Definition) any { return forModel(format, def) })
		}),
	}
	cmd.Flags().StringVar(&format, "format", "table", strings.Join(formats, ", "))
	cmd.Flags().BoolVar(&changes, "changes", false, "show the before and the undo of each write, or why it has none")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return a.selectFlag(cmd)
}

// printChanges prints a table of the writes, with how each is previewed and undone.
func printChanges(out io.Writer, tools []helve.Definition) error {
	describe := func(has bool, note string) string {
		if has {
			return cmp.Or(note, "yes")
		}
		return "none: " + cmp.Or(note, "not declared")
	}
	rows := [][]string{{"NAME", "RISK", "BEFORE", "UNDO"}}
	for _, def := range tools {
		if !def.Risk.IsRead() {
			rows = append(rows, []string{def.Name, def.Risk.String(), describe(def.Previewed, def.BeforeNote), describe(def.Undoable, def.UndoNote)})
		}
	}
	return printTable(out, rows)
}

// forModel returns one of the "tools" of a request to a model API.
func forModel(format string, def helve.Definition) *jsontree.Value {
	d, key := dialect.OpenAI, "parameters"
	switch format {
	case "anthropic":
		d, key = dialect.Anthropic, "input_schema"
	case "gemini":
		d, key = dialect.Gemini, "parametersJsonSchema"
	}
	schema, _ := d.Rewrite(def.InputSchema, def.LeaveDefaults) // only a strict dialect fails
	tool := jsontree.NewObject().Set("name", jsontree.NewString(def.Name)).Set("description", jsontree.NewString(def.Description))
	if format != "gemini" || !schema.IsEmpty() {
		tool.Set(key, jsontree.MustParse(string(schema.JSON())))
	}
	if format == "openai" {
		return jsontree.NewObject().Set("type", jsontree.NewString("function")).Set("function", tool)
	}
	return tool
}

func (a *cli) searchCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use: "search QUERY", Short: "Find tools by what they do", Args: cobra.MinimumNArgs(1),
		Example: "  helve search --openapi api.yaml close an issue",
		RunE: a.withTools(func(cmd *cobra.Command, w *workspace, words []string) error {
			// This search is the only one, so it waits longer for the tools to be embedded.
			options := append([]search.Option{search.WithEmbedderWait(10 * time.Second)}, w.config.Search.Options()...)
			found, err := search.New(w.tools, options...).Find(cmd.Context(), strings.Join(words, " "), limit)
			if err != nil {
				return err
			}
			return printTools(cmd.OutOrStdout(), found)
		}),
	}
	cmd.Flags().IntVar(&limit, "limit", 10, "how many to show at most")
	return a.selectFlag(cmd)
}
