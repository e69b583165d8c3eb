// Package arguments is the careful path for a call's arguments: it repairs what
// has one reading, validates against the schema, fills defaults, and reports
// every problem at once. No other package holds any of those rules.
package arguments

import (
	"cmp"
	"errors"
	"fmt"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	root     *jsonschema.Node
	secrets  bool // some value is marked secret
	byName   bool // a value is secret if it is named like one; see MaskingByName
	defaults bool // some value has a default
	older    bool // values were accepted under an earlier schema; see ForOlderValues

	// What overrides say: whether the value at a dotted path is secret, and the fixed arguments.
	stated map[string]bool
	fixed  []jsontree.Member
}

// Compile is [jsonschema.Compile], with a schema's mistakes worded like those of arguments.
func Compile(schema *jsontree.Value) (*Schema, error) {
	compiled, err := jsonschema.Compile(schema)
	if invalid, ok := errors.AsType[*validator.SchemaValidationError](err); ok {
		if fault, ok := errors.AsType[*validator.ValidationError](invalid.Err); ok {
			return nil, notASchema(deepest(fault))
		}
	}
	if err != nil {
		return nil, err
	}
	return &Schema{root: compiled.Root, secrets: compiled.HasSecrets, defaults: compiled.HasDefaults}, nil
}

func notASchema(e *validator.ValidationError) error {
	where := cmp.Or(pointer(e.InstanceLocation), "the root")
	if format, ok := e.ErrorKind.(*kind.Format); ok {
		return fmt.Errorf("%s is not a valid %s: %w", where, format.Want, format.Err)
	}
	return fmt.Errorf("%s is not valid in a JSON Schema: expected %s", where, expected(e.ErrorKind))
}

// deepest returns the first of the causes that lie furthest inside the value.
func deepest(e *validator.ValidationError) *validator.ValidationError {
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
func (s *Schema) AllowsObject() bool { return s.root.AllowedTypes()&jsonschema.ObjectType != 0 }

// Check returns the problems of a value as it stands, with no repairs.
func (s *Schema) Check(v *jsontree.Value) []Problem {
	r := reading{schema: s, options: Options{NoRepairs: true}}
	return r.validate(r.repair(v, s.root.Set(), nil))
}
