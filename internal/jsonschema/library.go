package jsonschema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"github.com/helve/helve/internal/jsontree"
)

const (
	// maxChain is how many references it may take to reach a definition by the shortest way.
	maxChain = 500
	// maxOwnNesting bounds the schemas inside each other in one definition. It leaves
	// room for what is wrapped around them, within the depth that JSON text may have.
	maxOwnNesting = 200
	// sharedDiscount is how much less shared text counts, since no tree is made of it.
	sharedDiscount = 4
)

var errBudget = errors.New("the budget is spent")

// Library holds the definitions of one description, and makes schemas that stand alone out
// of those that refer to them by [Ref]. It is not safe for concurrent use.
type Library struct {
	// Budget is how many more bytes of schemas it may take in and write.
	Budget int
	// Label returns the start of the name that a recursive definition has once the others are written out.
	Label func(name string) string
	// Finish edits each schema object after its allOf has been merged.
	Finish func(*jsontree.Value)

	byName   map[string]*entry
	bySchema map[*jsontree.Value]*entry
	search   int      // counts the searches through the entries
	found    []*entry // by the last one
}

// entry is a definition in a library.
type entry struct {
	name   string
	schema *jsontree.Value
	err    error

	own    *summary // nil until it is first needed
	search int      // the last one that found it
	shared sharedEntry
}

// Define adds a definition, or why there is none. Its name needs no escaping, and has no
// underscore, so that it differs from the names that [Inline] gives.
func (lib *Library) Define(name string, schema *jsontree.Value, err error) {
	if lib.byName == nil {
		lib.byName = map[string]*entry{}
		lib.bySchema = map[*jsontree.Value]*entry{}
	}
	e := &entry{name: name, schema: schema, err: err}
	lib.byName[name] = e
	lib.bySchema[schema] = e
}

// Spend takes bytes off the budget.
func (lib *Library) Spend(bytes int) error {
	lib.Budget -= bytes
	if lib.Budget < 0 {
		return errBudget
	}
	return nil
}

// SpendOn takes a schema's own keywords off the budget.
func (lib *Library) SpendOn(s *jsontree.Value) error { return lib.Spend(ownBytes(s)) }

// Standalone returns a schema together with all that it refers to. That is written out as by
// [Inline], unless it is tangled. Then the result is for [SplitShared].
func (lib *Library) Standalone(schema *jsontree.Value) (json.RawMessage, error) {
	root := &entry{schema: schema}
	err := lib.check(root)
	if err = cmp.Or(lib.Spend(len(lib.found)), err); err != nil {
		return nil, err
	}
	summarize := func(s *jsontree.Value) *summary {
		if s == schema {
			return root.own
		}
		return lib.bySchema[s].own
	}
	if isTangled(schema, summarize) {
		text, err := lib.share(root)
		return text, cmp.Or(err, lib.Spend(len(text)/sharedDiscount))
	}
	whole := inline(schema, lib.target, func(ref string) string { return lib.Label(path.Base(ref)) })
	Walk(whole, lib.Finish)
	text := whole.Append(nil)
	return text, lib.Spend(len(text))
}

func (lib *Library) target(s *jsontree.Value) *jsontree.Value {
	if e := lib.byName[RefName(s)]; e != nil {
		return e.schema
	}
	return nil
}

// check summarizes all that root leads to, and returns the first fault in it.
func (lib *Library) check(root *entry) error {
	schemas := 0
	return lib.reach(root, func(e *entry) ([]*jsontree.Value, error) {
		if e.err != nil {
			return nil, e.err
		}
		if e.own == nil {
			e.own = summaryOf(e.schema, lib.target)
		}
		schemas += e.own.schemas
		switch {
		case schemas > maxSchemas:
			return nil, errTooManySchemas
		case e.own.nesting > maxOwnNesting:
			return nil, fmt.Errorf("the schema is nested more than %d levels deep", maxOwnNesting)
		}
		return e.own.targets, nil
	})
}

// reach visits root and each entry that it leads to, nearest first, and leaves them in lib.found.
func (lib *Library) reach(root *entry, visit func(*entry) (targets []*jsontree.Value, _ error)) error {
	lib.search++
	lib.found = append(lib.found[:0], root)
	for start, hops := 0, 0; start < len(lib.found); hops++ {
		if hops > maxChain {
			return fmt.Errorf("the schema has a chain of more than %d references", maxChain)
		}
		level := lib.found[start:]
		start = len(lib.found)
		for _, e := range level {
			targets, err := visit(e)
			if err != nil {
				return err
			}
			for _, target := range targets {
				if next := lib.bySchema[target]; next.search != lib.search {
					next.search = lib.search
					lib.found = append(lib.found, next)
				}
			}
		}
	}
	return nil
}
