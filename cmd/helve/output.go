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
	text, err := indented(v, "")
	if err == nil {
		_, err = io.WriteString(w, text+"\n")
	}
	return err
}

// indented returns JSON that is safe to print, with a prefix before each line but the first.
func indented(v any, prefix string) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	err := encoder.Encode(v)
	return printable.Text(strings.TrimSuffix(text.String(), "\n")), err
}

// printList prints the JSON of frame with the tools in its empty list. It shows and prints one
// at a time, since a large API's would take hundreds of megabytes together.
func printList(w io.Writer, frame string, tools []helve.Definition, show func(helve.Definition) any) error {
	if len(tools) == 0 {
		return printJSON(w, json.RawMessage(frame))
	}
	frame, err := indented(json.RawMessage(frame), "")
	if err != nil {
		return err
	}
	head, tail, _ := strings.Cut(frame, "[]")
	outer := strings.Repeat("  ", strings.Count(head, "\n"))
	inner := outer + "  "
	before := head + "["
	for _, def := range tools {
		text, err := indented(show(def), inner)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprint(w, before, "\n", inner, text); err != nil {
			return err
		}
		before = ","
	}
	_, err = fmt.Fprint(w, "\n", outer, "]", tail, "\n")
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
