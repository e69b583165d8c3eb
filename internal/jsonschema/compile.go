package jsonschema

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helve/helve/internal/jsontree"
)

// Compiled is a schema that is ready for use. It is safe for concurrent use.
type Compiled struct {
	Root *Node
	// HasSecrets says that some value is marked "writeOnly".
	HasSecrets bool
	// HasDefaults says that some value has a valid default.
	HasDefaults bool
}

// documentURL is the address under which the validator knows every schema.
const documentURL = "helve:///schema"

// maxSchemas bounds the subschemas of one schema. The validator's time to compile them
// grows with the square of their number.
const maxSchemas = 30_000

var errTooManySchemas = fmt.Errorf("the schema has more than %d parts", maxSchemas)

// Compile compiles a JSON Schema: 2020-12, unless its $schema names another draft.
// Formats are enforced. A reference outside the schema is an error.
func Compile(document *jsontree.Value) (*Compiled, error) { return compile(document, document) }

// CompileLoosely is Compile for a schema that is only walked, never enforced. It leaves
// out the keywords that would not compile, such as those of an older draft.
func CompileLoosely(document *jsontree.Value) (*Compiled, error) {
	repaired := document.Clone()
	Walk(repaired, Repair)
	return compile(repaired, document)
}

// compile compiles a document. Each node's Source is at the same place in source.
func compile(document, source *jsontree.Value) (*Compiled, error) {
	schemas := 0
	hasReference := false
	Walk(document, func(s *jsontree.Value) {
		schemas++
		hasReference = hasReference || s.Get("$ref") != nil
	})
	if schemas > maxSchemas {
		return nil, errTooManySchemas
	}
	compiler := validator.NewCompiler()
	compiler.DefaultDraft(validator.Draft2020)
	compiler.AssertFormat()
	compiler.UseLoader(noLoader{})
	if err := compiler.AddResource(documentURL, document.Any()); err != nil {
		return nil, err
	}
	root, err := compiler.Compile(documentURL)
	if load, ok := errors.AsType[*validator.LoadURLError](err); ok {
		return nil, fmt.Errorf("%q is outside the schema, and remote and file references are never loaded; copy it into $defs", load.URL)
	}
	if err != nil {
		return nil, err
	}

	nodes := graph{}
	compiled := &Compiled{Root: nodes.node(root)}
	for _, n := range nodes {
		if n.refersToItself() {
			return nil, fmt.Errorf("%s refers to itself without end", n.Location)
		}
		n.Source = sourceOf(source, n.Location)
		compiled.HasSecrets = compiled.HasSecrets || n.WriteOnly
	}
	dynamic := hasDynamicReference(document)
	for _, n := range nodes {
		n.settle()
		compiled.HasDefaults = compiled.HasDefaults || n.defaultValue != nil
		// A dynamic reference depends on the way to it, so only the validator can follow one.
		if !dynamic {
			n.quick = newQuickCheck(n)
		}
	}
	// Without references, a value is checked against each part of the schema at most once.
	if hasReference {
		for _, n := range nodes {
			n.checkTagsFirst()
		}
	}
	return compiled, nil
}

func hasDynamicReference(document *jsontree.Value) (found bool) {
	document.Walk(func(v *jsontree.Value) {
		if v.Get("$dynamicRef") != nil || v.Get("$recursiveRef") != nil || v.Get("$dynamicAnchor") != nil {
			found = true
		}
	})
	return found
}

// sourceOf returns the part of the document at one of the validator's locations.
func sourceOf(document *jsontree.Value, location string) *jsontree.Value {
	escaped, inside := strings.CutPrefix(location, documentURL+"#")
	pointer, err := url.PathUnescape(escaped)
	if !inside || err != nil {
		return nil
	}
	return document.At(jsontree.SplitPointer(pointer)...)
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.ErrUnsupported }
