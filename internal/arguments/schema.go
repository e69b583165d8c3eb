// Package arguments is the careful path for a call's arguments: it repairs what
// has one reading, validates against the schema, fills defaults, and reports
// every problem at once. No other package holds any of those rules.
package arguments

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/helve/helve/internal/jsontree"
)

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	root    *node
	secrets bool // some value is marked secret
}

const schemaURL = "helve:///schema"

// Compile compiles a JSON Schema: 2020-12, unless its $schema names another
// draft. Formats are enforced. A reference outside the schema is an error.
func Compile(schema *jsontree.Value) (*Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.AssertFormat()
	compiler.UseLoader(noLoader{})
	if err := compiler.AddResource(schemaURL, schema.Any()); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(schemaURL)
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("%q is outside the schema, and remote and file references are never loaded; copy it into $defs", load.URL)
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if fault, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return nil, notASchema(deepest(fault))
		}
	}
	if err != nil {
		return nil, err
	}
	g := graph{}
	s := &Schema{root: g.node(compiled)}
	for _, n := range g {
		if n.refersToItself() {
			return nil, fmt.Errorf("%s refers to itself without end", n.Location)
		}
		s.secrets = s.secrets || n.secret
	}
	for _, n := range g {
		n.settle()
	}
	return s, nil
}

func notASchema(e *jsonschema.ValidationError) error {
	where := cmp.Or(pointer(e.InstanceLocation), "the root")
	if format, ok := e.ErrorKind.(*kind.Format); ok {
		return fmt.Errorf("%s is not a valid %s: %w", where, format.Want, format.Err)
	}
	return fmt.Errorf("%s is not valid in a JSON Schema: expected %s", where, expected(e.ErrorKind))
}

// deepest returns the first of the causes that lie furthest inside the value.
func deepest(e *jsonschema.ValidationError) *jsonschema.ValidationError {
	if len(e.Causes) == 0 {
		return e
	}
	found := deepest(e.Causes[0])
	for _, cause := range e.Causes[1:] {
		if next := deepest(cause); len(next.InstanceLocation) > len(found.InstanceLocation) {
			found = next
		}
	}
	return found
}

// AllowsObject reports whether any object can match the schema.
func (s *Schema) AllowsObject() bool { return s.root.types&objectType != 0 }

// Check returns the problems of a value as it stands, with no repairs.
func (s *Schema) Check(v *jsontree.Value) []Problem {
	r := reading{schema: s, options: Options{NoRepairs: true}}
	return r.validate(r.mend(v, s.root.parts, nil))
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.ErrUnsupported }
