package emit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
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
