package endpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/toolschema"
)

// adopt prepares the schema of a parameter or body to be embedded in the tool's. Its
// references are written out, and recursive definitions move to the tool's $defs.
// Definitions that many tools share are ready as they are, and stay text.
func (b *binding) adopt(text json.RawMessage) (*jsontree.Value, error) {
	if root, shared := jsonschema.SplitShared(text); root != nil {
		b.shared = append(b.shared, shared)
		return root, nil
	}
	schema := jsonschema.Inline(text).Clone()
	if schema == nil {
		return nil, errors.New("its schema is not JSON")
	}
	own := schema.Get("$defs")
	if own == nil {
		return schema, nil
	}
	jsonschema.CloseDefinitions(schema)
	suffix := "_" + strconv.Itoa(len(b.arguments))
	jsonschema.Walk(schema, func(s *jsontree.Value) {
		if ref := s.Get("$ref"); ref != nil {
			ref.Text += suffix
		}
	})
	schema.Delete("$defs")
	defs := cmp.Or(b.schema.Get("$defs"), jsontree.NewObject())
	for _, def := range own.Members {
		defs.Members = append(defs.Members, jsontree.Member{Key: def.Key + suffix, Value: def.Value})
	}
	b.schema.Set("$defs", defs)
	return schema, nil
}

// correctSchema makes the last changes to the tool's schema. None refuses a call or changes its
// request, so the fingerprint is of the schema without them, and stored calls stay valid.
func (b *binding) correctSchema() {
	jsonschema.Walk(b.schema, func(s *jsontree.Value) { s.Delete(jsonschema.TagKeyword) })
	jsonschema.Walk(b.schema, func(s *jsontree.Value) {
		if distinct := jsonschema.DistinctValues(s); len(distinct) < len(s.Get("enum").List()) {
			b.keepUncorrected()
			s.Set("enum", jsontree.NewArray(distinct...))
		}
	})
	b.relaxOptionalBody()
}

func (b *binding) keepUncorrected() {
	if b.uncorrected == nil {
		b.uncorrected = b.schema.Clone()
	}
}

// inputSchema returns the text of the tool's schema.
func (b *binding) inputSchema() json.RawMessage { return jsonschema.JoinShared(b.schema, b.shared) }

// largeSchemaBytes is the size from which a schema is not kept compiled until its tool is called.
// Compiled, it takes over ten times the memory, and most tools of a large API are never called.
const largeSchemaBytes = 16 << 10

// schemaOption returns what helve.New must know of the tool's schema beyond its text.
func (b *binding) schemaOption(text json.RawMessage) (helve.ToolOption, error) {
	var hints toolschema.Hints
	if b.uncorrected != nil {
		hints.Fingerprinted = func() json.RawMessage { return jsonschema.JoinShared(b.uncorrected, b.shared) }
	}
	switch {
	case b.shared != nil:
		// The shared definitions were checked once, for all the tools that use them.
		if err := jsonschema.CheckAlone(b.schema); err != nil {
			return helve.ToolOption{}, err
		}
		hints.IsChecked = true
	case len(text) >= largeSchemaBytes:
		_, err := jsonschema.Compile(b.schema)
		hints.IsChecked = err == nil // otherwise helve.New says what is wrong
	}
	return toolschema.Option(hints).(helve.ToolOption), nil
}

// isObject reports whether s accepts only objects, and perhaps null.
func isObject(s *jsontree.Value) bool {
	if types := s.Get("type"); types != nil {
		notNull := slices.DeleteFunc(types.Strings(), func(t string) bool { return t == "null" })
		return slices.Equal(notNull, []string{"object"})
	}
	choices := slices.DeleteFunc(jsonschema.Branches(s), func(b *jsontree.Value) bool { return b.Get("type").Str() == "null" })
	if s.Get("properties") != nil {
		return true
	}
	return len(choices) > 0 && !slices.ContainsFunc(choices, func(b *jsontree.Value) bool { return !isObject(b) })
}
