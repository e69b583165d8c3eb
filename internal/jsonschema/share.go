package jsonschema

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// This file writes a tangled schema with its references kept. Each definition is merged,
// closed, checked and turned into text once. A schema that uses it only copies that text.

const (
	// leafBytes is the size up to which a definition without references is still written out.
	leafBytes = 256
	// maxAlternatives bounds the definitions that one value is checked against. Choices of
	// choices multiply, and the validator tries them all.
	maxAlternatives = 10_000
)

// sharedEntry is what is known of a definition as tangled schemas use it.
type sharedEntry struct {
	text    []byte // nil until it is written
	targets []*jsontree.Value
	err     error

	state searchState // of inspect
	// alternatives counts the definitions that apply to its own value, with repeats.
	alternatives        int
	readOnly, writeOnly bool
}

func (lib *Library) share(root *entry) (json.RawMessage, error) {
	for _, e := range lib.found {
		if err := lib.inspect(e, 0); err != nil {
			return nil, err
		}
	}
	err := lib.reach(root, func(e *entry) ([]*jsontree.Value, error) {
		if e.shared.text == nil && e.shared.err == nil {
			e.shared.err = lib.write(e, e == root)
		}
		return e.shared.targets, e.shared.err
	})
	if err != nil {
		return nil, err
	}
	return sharedText(root, lib.found[1:]), nil
}

// inspect follows the references that apply to a definition's own value. It refuses those
// that never end, and notes the marks that the definition gets from them.
func (lib *Library) inspect(e *entry, hops int) error {
	own := &e.shared
	switch {
	case own.state == visited:
		return own.err
	case own.state == visiting || hops > maxChain:
		return fmt.Errorf("the schema %q refers to itself without end", e.name)
	}
	own.state = visiting
	own.alternatives = 1
	var visit func(s *jsontree.Value, isCertain bool)
	visit = func(s *jsontree.Value, isCertain bool) {
		readOnly, writeOnly := s.Get("readOnly").IsTrue(), s.Get("writeOnly").IsTrue()
		if next := lib.byName[RefName(s)]; next != nil && own.err == nil {
			own.err = lib.inspect(next, hops+1)
			own.alternatives += next.shared.alternatives
			readOnly = readOnly || next.shared.readOnly
			writeOnly = writeOnly || next.shared.writeOnly
		}
		own.readOnly = own.readOnly || isCertain && readOnly
		own.writeOnly = own.writeOnly || isCertain && writeOnly
		Children(s, func(keyword string, child *jsontree.Value) *jsontree.Value {
			if combinesSchemas(keyword) || slices.Contains([]string{"not", "if", "then", "else", "dependentSchemas", "dependencies"}, keyword) {
				visit(child, isCertain && keyword == "allOf")
			}
			return child
		})
	}
	visit(e.schema, true)
	if own.err == nil && own.alternatives > maxAlternatives {
		own.err = fmt.Errorf("the schema %q combines more than %d others", e.name, maxAlternatives)
	}
	own.state = visited
	return own.err
}

// write gives a definition its text. The root is left open, for package endpoint to take apart.
func (lib *Library) write(e *entry, isRoot bool) error {
	in := inliner{target: lib.target, refer: lib.refer, keeps: lib.keeps, keepsChoices: true}
	out := in.copy(e.schema, isRoot || isSpread(e.schema))
	if err := lib.Spend(in.bytes); err != nil {
		return err
	}
	if in.isFull() && isSpread(out) {
		return errors.New("the schema is too large once its allOf is merged")
	}
	lib.separate(out)
	Walk(out, lib.Finish)
	if !isRoot {
		Walk(out, func(s *jsontree.Value) { s.Delete(TagKeyword) })
		Walk(out, DropRepeatedValues)
		CloseObjects(out)
		if err := CheckAlone(out); err != nil {
			return fmt.Errorf("the schema %q: %w", e.name, err)
		}
	}
	e.shared.text = out.Append(nil)
	e.shared.targets = summaryOf(out, lib.target).targets
	return nil
}

func (lib *Library) keeps(target *jsontree.Value) bool {
	own := lib.bySchema[target].own
	return own == nil || own.targets != nil || own.bytes > leafBytes
}

// refer returns a reference with its target's marks, for code that looks no further.
func (lib *Library) refer(target *jsontree.Value, _ string) *jsontree.Value {
	e := lib.bySchema[target]
	ref := Ref(e.name)
	if e.shared.readOnly {
		ref.Set("readOnly", jsontree.NewBool(true))
	}
	if e.shared.writeOnly {
		ref.Set("writeOnly", jsontree.NewBool(true))
	}
	return ref
}

// separate makes a definition of each schema inside s that adds properties to what it refers
// to. There the two are merged. Left as it is, the closed definition would refuse the additions.
func (lib *Library) separate(s *jsontree.Value) {
	Children(s, func(_ string, child *jsontree.Value) *jsontree.Value {
		if !isSpread(child) {
			lib.separate(child)
			return child
		}
		annotations := jsontree.NewObject()
		moveAnnotations(child, annotations)
		name := fmt.Sprintf("merged.%.8x", sha256.Sum256(child.Append(nil)))
		if lib.byName[name] == nil {
			lib.Define(name, child, nil)
		}
		ref := Ref(name)
		Merge(ref, annotations)
		return ref
	})
}

// isSpread reports whether a value gets properties from a reference and from somewhere else too.
func isSpread(s *jsontree.Value) bool {
	lists, refs := propertySources(s)
	return refs > 0 && lists+refs > 1
}

// propertySources counts the lists of properties, and the references, that can apply to a value at once.
func propertySources(s *jsontree.Value) (lists, refs int) {
	if s == nil {
		return 0, 0
	}
	if s.Get("properties") != nil {
		lists++
	}
	if s.Get("$ref") != nil {
		refs++
	}
	choices := [][]*jsontree.Value{s.Get("anyOf").List(), s.Get("oneOf").List(), {s.Get("then"), s.Get("else")}}
	for _, branches := range slices.AppendSeq(choices, slices.Chunk(s.Get("allOf").List(), 1)) {
		mostLists, mostRefs := 0, 0
		for _, branch := range branches {
			innerLists, innerRefs := propertySources(branch)
			mostLists, mostRefs = max(mostLists, innerLists), max(mostRefs, innerRefs)
		}
		lists += mostLists
		refs += mostRefs
	}
	return lists, refs
}

// CheckAlone returns why a schema would not compile, whatever it refers to.
func CheckAlone(s *jsontree.Value) error {
	alone := s.Clone()
	Walk(alone, func(s *jsontree.Value) { s.Delete("$ref") })
	_, err := Compile(alone)
	return err
}
