package openapi

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// definition is a schema that others refer to. Each is converted once, into the loader's library.
type definition struct {
	name   string // in the library
	source node
	err    error

	// uses are the references that the description itself writes in it, in their order.
	uses []use
	// label starts its name in a tool's $defs, if it is recursive. See numberDefinitions.
	label string
	// whole is set in a base: it is the definition of the same schema with its choice.
	whole *definition
}

// use is a reference to a definition.
type use struct {
	ref    string
	target *definition
}

// definitions are those of one description.
type definitions struct {
	wholes, bases map[*jsontree.Value]*definition
	byName        map[string]*definition
	namesakes     map[string]int // how many have wanted each name
	pending       []*definition  // not yet converted
	numbered      int
}

// startLibrary gives the loader an empty library, with the budget of the files read so far.
// finish edits each schema once its allOf is merged.
func (l *loader) startLibrary(finish func(*jsontree.Value)) {
	l.library = jsonschema.Library{Budget: baseBudget + budgetPerByte*l.bytesRead, Label: l.defs.labelOf, Finish: finish}
	l.defs = definitions{
		wholes:    map[*jsontree.Value]*definition{},
		bases:     map[*jsontree.Value]*definition{},
		byName:    map[string]*definition{},
		namesakes: map[string]int{},
	}
}

func (defs *definitions) add(title string, source node) *definition {
	name := strings.ReplaceAll(jsonschema.PlainName(title), "_", "-")
	defs.namesakes[name]++
	if count := defs.namesakes[name]; count > 1 {
		name += "." + strconv.Itoa(count)
	}
	d := &definition{name: name, source: source}
	defs.byName[name] = d
	defs.pending = append(defs.pending, d)
	return d
}

// whole returns the definition of a schema.
func (defs *definitions) whole(title string, schema node) *definition {
	if defs.wholes[schema.value] == nil {
		defs.wholes[schema.value] = defs.add(title, schema)
	}
	return defs.wholes[schema.value]
}

// base returns the definition of what a parent's children inherit: all but the choice between them.
func (defs *definitions) base(title string, parent node) *definition {
	if defs.bases[parent.value] == nil {
		inherited := &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(parent.value.Members)}
		inherited.Delete("discriminator", choiceKeyword(parent.value))
		whole := defs.whole(title, parent)
		d := defs.add(title+" base", parent.child(inherited))
		d.whole = whole
		defs.bases[parent.value] = d
	}
	return defs.bases[parent.value]
}

// broken returns a definition that skips each operation that uses it.
func (defs *definitions) broken(err error) *definition {
	d := defs.add("broken", node{})
	d.err = err
	return d
}

// refer returns the definition that n's reference stands for, and notes the use in owner.
// extends says that n adds to what it refers to.
func (l *loader) refer(ctx context.Context, n node, owner *definition, extends bool) *definition {
	target, err := l.follow(ctx, n)
	if err != nil {
		return l.defs.broken(err)
	}
	final, err := l.resolve(ctx, target)
	if err != nil {
		return l.defs.broken(err)
	}
	ref := n.value.Get("$ref").Text
	d := l.defs.whole(path.Base(ref), target)
	owner.uses = append(owner.uses, use{ref, d})
	if extends && l.isInheritance(ctx, n, final) {
		return l.defs.base(path.Base(ref), final)
	}
	return d
}

// convertPending fills the library. It works through a queue, since a chain of references
// can be longer than the stack allows.
func (l *loader) convertPending(ctx context.Context) {
	for len(l.defs.pending) > 0 {
		d := l.defs.pending[0]
		l.defs.pending = l.defs.pending[1:]
		schema := l.convert(ctx, d.source, d, false)
		l.library.Define(d.name, schema, d.err)
	}
}

// numberDefinitions labels what root leads to, depth first. A label is part of the fingerprint of
// a tool with a recursive schema, so this order must stay as it is.
func (defs *definitions) numberDefinitions(root *definition) {
	stack := slices.Clone(root.uses)
	slices.Reverse(stack)
	for len(stack) > 0 {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next.target.label != "" {
			continue
		}
		next.target.label = plain(path.Base(next.ref)) + "_" + strconv.Itoa(defs.numbered)
		defs.numbered++
		for _, inner := range slices.Backward(next.target.uses) {
			stack = append(stack, inner)
		}
	}
}

// labelOf returns the label of the definition that has a name in the library.
func (defs *definitions) labelOf(name string) string {
	d := defs.byName[name]
	if d.whole != nil {
		d = d.whole
	}
	if d.label == "" {
		return plain(name)
	}
	return d.label
}
