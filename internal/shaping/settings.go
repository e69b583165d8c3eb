package shaping

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
)

// Settings say how one tool is shaped.
type Settings struct {
	MaxBytes      int
	DefaultFields []string
}

// Overrides are what an operator says of how a model sees one tool.
type Overrides struct {
	// Settings is nil unless the tool is shaped.
	Settings  *Settings
	Arguments arguments.Overrides
}

// Attach gives overrides to a helve.Tool that a source has just made. It leaves out those of
// arguments that do not fit, and says why by their paths. Package helve sets it, since
// settings for single tools are no part of its API.
var Attach func(tool any, o Overrides) (unfit map[string]error)

// FieldsArgument is the argument with which a model picks fields of a result.
const FieldsArgument = "_fields"

// The most that a model can ask for.
const (
	maxFields    = 100
	maxPathBytes = 256
)

// OfferFields returns a listed schema with the argument that picks fields.
func OfferFields(schema *jsontree.Value) *jsontree.Value {
	const fields = `{"type":"array","items":{"type":"string"},` +
		`"description":"Return only these fields of the result: dotted paths, such as \"owner.name\", which pass through lists."}`
	properties := &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(schema.Get("properties").Fields())}
	offered := &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(schema.Members)}
	return offered.Set("properties", properties.Set(FieldsArgument, jsontree.MustParse(fields)))
}

// ReadFields reads that argument. Null and an empty list ask for nothing in particular. As
// with other arguments, a model's slips are taken: a list inside a string, or one with commas.
func ReadFields(v *jsontree.Value) (fields []string, _ error) {
	if inner, err := jsontree.Parse(v.Str()); err == nil && inner.Is(jsontree.Array) {
		v = inner
	}
	texts := v.Strings()
	if !v.Is(jsontree.Null) && !v.Is(jsontree.String) && (!v.Is(jsontree.Array) || len(texts) != len(v.Items)) {
		return nil, errors.New(`expected a list of dotted paths, such as ["id","owner.name"]`)
	}
	for _, text := range texts {
		for field := range strings.SplitSeq(text, ",") {
			if len(field) > maxPathBytes || len(fields) == maxFields {
				return nil, fmt.Errorf("expected at most %d paths, of up to %d bytes each", maxFields, maxPathBytes)
			}
			if field = strings.TrimSpace(field); field != "" {
				fields = append(fields, field)
			}
		}
	}
	return fields, nil
}
