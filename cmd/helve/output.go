package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/printable"
)

func printJSON(w io.Writer, v any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(v)
	if err == nil {
		_, err = io.WriteString(w, printable.Text(text.String()))
	}
	return err
}

// printTable prints rows, of which the first is the heading, each on one line.
func printTable(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printable.Line(cell)
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

func printTools(w io.Writer, tools []helve.Definition) error {
	rows := [][]string{{"NAME", "RISK", "UNDO", "DESCRIPTION"}}
	for _, def := range tools {
		undo := "-"
		if def.Undoable {
			undo = "yes"
		}
		rows = append(rows, []string{def.Name, def.Risk.String(), undo, summary(def)})
	}
	return printTable(w, rows)
}

// summary is the start of a tool's description.
func summary(def helve.Definition) string {
	line, _, _ := strings.Cut(def.Description, "\n")
	return fmt.Sprintf("%.100s", line)
}
