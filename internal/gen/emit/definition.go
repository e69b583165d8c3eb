package emit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
)

// definition writes a definition as a composite literal, with no line break after it.
func (f *file) definition(b *block, def helve.Definition) {
	b.line("%s.Definition{", f.helve())
	b.line("Name: %q,", def.Name)
	if def.Title != "" {
		b.line("Title: %s,", literal(def.Title))
	}
	b.line("Description: %s,", literal(def.Description))
	if def.Risk != helve.Unrated {
		b.line("Risk: %s.%s,", f.helve(), def.Risk)
	}
	if def.Timeout > 0 {
		b.line("Timeout: %s,", f.duration(def.Timeout))
	}
	flags := map[string]bool{
		"ReturnDirect": def.ReturnDirect, "Idempotent": def.Idempotent, "Deferred": def.Deferred,
		"Background": def.Background, "Experimental": def.Experimental,
	}
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if flags[name] {
			b.line("%s: true,", name)
		}
	}
	if len(def.Metadata) > 0 {
		b.line("Metadata: %s.Metadata{", f.helve())
		for _, key := range slices.Sorted(maps.Keys(def.Metadata)) {
			b.line("%q: %s,", key, f.metadataValue(def.Metadata[key]))
		}
		b.line("},")
	}
	f.schema(b, "InputSchema", def.InputSchema)
	f.schema(b, "OutputSchema", def.OutputSchema)
	b.WriteString("}")
}

// schema writes a field that holds a schema, if there is one.
func (f *file) schema(b *block, field string, schema []byte) {
	if schema != nil {
		b.line("%s: %s,", field, f.json(jsontree.MustParse(string(schema))))
	}
}

func (f *file) metadataValue(v any) string {
	switch v.(type) {
	case string, int, bool, []string:
		return fmt.Sprintf("%#v", v)
	}
	tree, _ := jsontree.FromAny(v) // it came from JSON
	return f.json(tree)
}

// duration returns d as a Go expression, in the largest unit that divides it.
func (f *file) duration(d time.Duration) string {
	units := []struct {
		name string
		size time.Duration
	}{
		{"Hour", time.Hour},
		{"Minute", time.Minute},
		{"Second", time.Second},
		{"Millisecond", time.Millisecond},
	}
	for _, unit := range units {
		if d != 0 && d%unit.size == 0 {
			return fmt.Sprintf("%d*%s.%s", d/unit.size, f.use("time"), unit.name)
		}
	}
	return strconv.FormatInt(int64(d), 10)
}

// rawUnsafe escapes, as JSON, what a raw Go string cannot hold.
var rawUnsafe = strings.NewReplacer("`", `\u0060`, "\uFEFF", `\ufeff`)

// json returns v as a json.RawMessage, laid out for a reader.
func (f *file) json(v *jsontree.Value) string {
	return f.use("encoding/json") + ".RawMessage(`" + rawUnsafe.Replace(layout(v, "\t\t")) + "`)"
}

// layout puts each member on a line of its own, where an object is long and has
// objects in it.
func layout(v *jsontree.Value, indent string) string {
	const shortLine = 80
	nested := slices.ContainsFunc(v.Members, func(m jsontree.Member) bool { return m.Value.Is(jsontree.Object) })
	if compact := v.String(); !nested || len(compact) <= shortLine {
		return compact
	}
	lines := make([]string, len(v.Members))
	for i, m := range v.Members {
		lines[i] = indent + "\t" + jsontree.Quote(m.Key) + ": " + layout(m.Value, indent+"\t")
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n" + indent + "}"
}
