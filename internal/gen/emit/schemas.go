package emit

import (
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

// This file writes schemas as Go strings. The properties of a type that many schemas have are
// written once, as a constant. That changes no schema, only the size of the file.

// minShared is the size, in bytes, from which a constant is worth the reader's trouble.
const minShared = 600

// countProperties notes how often each list of properties would be written.
func (f *file) countProperties(pkg *model.Package) {
	var count func(v *jsontree.Value)
	count = func(v *jsontree.Value) {
		for _, m := range v.Members {
			if m.Key == "properties" {
				text := m.Value.String()
				f.propertyUses[text]++
				if f.propertyUses[text] > 1 {
					continue
				}
			}
			count(m.Value)
		}
	}
	for _, set := range pkg.Sets {
		for _, t := range set.Tools {
			for _, schema := range [][]byte{t.Definition.InputSchema, t.Definition.OutputSchema, beforeSchema(t)} {
				if schema != nil {
					count(jsontree.MustParse(string(schema)))
				}
			}
		}
	}
}

// beforeSchema returns that of what a tool's before returns, or nil.
func beforeSchema(t *model.Tool) []byte {
	if t.Before == nil {
		return nil
	}
	return shape.Schema(t.Before.Written, shape.Output).Append(nil)
}

// schema writes a field that holds a schema, if there is one.
func (f *file) schema(b *block, field string, schema []byte) {
	if schema != nil {
		b.line("%s: %s,", field, f.json(jsontree.MustParse(string(schema))))
	}
}

// rawUnsafe escapes, as JSON, what a raw Go string cannot hold.
var rawUnsafe = strings.NewReplacer("`", `\u0060`, "\uFEFF", `\ufeff`)

// json returns v as a json.RawMessage, laid out for a reader.
func (f *file) json(v *jsontree.Value) string {
	return f.use("encoding/json") + ".RawMessage(`" + f.layout(v, "\t\t", "") + "`)"
}

// layout returns v as the inside of a raw Go string. It puts each member on a line of its own,
// where an object is long and has objects in it. owner is the property that v is a part of.
func (f *file) layout(v *jsontree.Value, indent, owner string) string {
	const shortLine = 80
	nested := slices.ContainsFunc(v.Members, func(m jsontree.Member) bool { return m.Value.Is(jsontree.Object) })
	if compact := v.String(); !nested || len(compact) <= shortLine {
		return rawUnsafe.Replace(compact)
	}
	lines := make([]string, len(v.Members))
	for i, m := range v.Members {
		var value string
		switch m.Key {
		case "properties":
			value = f.sharedProperties(m.Value, owner)
			if value == "" {
				value = f.layout(m.Value, indent+"\t", owner)
			}
		case "items", "additionalProperties":
			value = f.layout(m.Value, indent+"\t", owner)
		default:
			value = f.layout(m.Value, indent+"\t", m.Key)
		}
		lines[i] = indent + "\t" + rawUnsafe.Replace(jsontree.Quote(m.Key)) + ": " + value
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n" + indent + "}"
}

// sharedProperties returns the text that splices in the constant for some properties, or ""
// if they are to be written in place.
func (f *file) sharedProperties(properties *jsontree.Value, owner string) string {
	text := properties.String()
	if len(text) < minShared || f.propertyUses[text] < 2 {
		return ""
	}
	if f.propertyNames[text] == "" {
		name := f.name("helve" + identifier(owner) + "Properties")
		f.propertyNames[text] = name
		f.pending = append(f.pending, func(b *block) { b.line("\nconst %s = `%s`", name, f.layout(properties, "", owner)) })
	}
	return "` + " + f.propertyNames[text] + " + `"
}
