package load

import (
	"cmp"
	"go/ast"
	"go/doc/comment"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helve/helve/internal/gen/swag"
	"github.com/helve/helve/internal/naming"
)

func (r *reader) fieldDoc(f *types.Var) string {
	doc, isKnown := r.fieldDocs[f]
	if isKnown {
		return doc
	}
	if field, ok := enclosing[*ast.Field](r.source, f.Pos()); ok {
		doc = cmp.Or(description(f.Name(), field.Doc), description(f.Name(), field.Comment))
	}
	r.fieldDocs[f] = doc
	return doc
}

// description reads a doc comment, which may be written for swag.
func description(name string, doc *ast.CommentGroup) string {
	c := swag.Parse(doc)
	if !c.Found {
		return describe(name, doc.Text())
	}
	summary := c.Summary
	details := cmp.Or(c.Description, describe(name, c.Prose))
	switch {
	case strings.HasPrefix(strings.ToLower(details), strings.ToLower(strings.TrimSuffix(summary, "."))):
		return details
	case details == "":
		return summary
	}
	return summary + "\n\n" + details
}

// describe turns the doc comment of name into a description for a model, which
// knows the thing by another name: lines are joined and the Go name is dropped.
func describe(name, doc string) string {
	printer := comment.Printer{TextWidth: -1}
	text := strings.TrimSpace(string(printer.Text(new(comment.Parser).Parse(doc))))
	rest, ok := strings.CutPrefix(text, name)
	trimmed := strings.TrimLeft(rest, " \n:,.-–—")
	switch {
	case !ok || trimmed == rest && rest != "":
		return text
	case trimmed == "" || len(rest)-len(trimmed) > 1:
		return capitalize(trimmed) // "Name: …"
	case rest[0] != ' ':
		return text // "Time-out in seconds"
	}
	next, after, _ := strings.Cut(trimmed, " ")
	switch {
	case next == "is" || next == "are":
		return capitalize(after)
	case isSubject(name, strings.TrimRight(next, ".,:;")):
		return capitalize(trimmed)
	}
	return text
}

var (
	auxiliaries = strings.Fields("can cannot may might must should will")
	connectives = strings.Fields(`a about after all an and any as at before between by for from her his if in into its my
		of on one or our over per plus since that the their these this those to under until when where which whose with within without your`)
)

// isSubject tells "Title says what to do" from "Title of the task" and "Email
// address", where the name is an ordinary word that the sentence needs.
func isSubject(name, next string) bool {
	endsIn := func(suffix string) bool { return strings.HasSuffix(next, suffix) }
	switch {
	case slices.Contains(connectives, next):
		return false
	case slices.Contains(auxiliaries, next), endsIn("ly"), endsIn("s") && !endsIn("ss") && !endsIn("us"):
		return true
	}
	isPlural := strings.HasSuffix(name, "s") && !strings.HasSuffix(name, "ss") && !strings.HasSuffix(name, "us")
	return len(naming.Words(name)) > 1 || isPlural && !endsIn("ed") && !endsIn("ing")
}

func capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if word, _, _ := strings.Cut(s, " "); s == "" || strings.ContainsFunc(word, unicode.IsUpper) || strings.Contains(word, "_") {
		return s // an identifier keeps its case
	}
	return string(unicode.ToUpper(first)) + s[size:]
}
