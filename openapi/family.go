package openapi

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// A parent is a schema that stands for one of its children. It lists them under oneOf or anyOf,
// or it has a discriminator and they refer to it under allOf. This file finds who is whose child.

// child is one of the schemas that a parent stands for.
type child struct {
	node
	name string // empty if it is written inside its parent
}

// families remembers what has been found out about parents.
type families struct {
	// heirs has the named schemas that refer to each schema under allOf.
	heirs map[*jsontree.Value][]child
	// searched has the documents whose schemas are in heirs.
	searched map[*jsontree.Value]bool
	// below has all the schemas that apply to a parent's own value through its branches.
	below    map[*jsontree.Value]map[*jsontree.Value]bool
	children map[*jsontree.Value][]child
	// besideTag has the parents whose tag is a property of the object around them, a common slip.
	besideTag map[*jsontree.Value]bool
}

func newFamilies() families {
	return families{
		heirs:     map[*jsontree.Value][]child{},
		searched:  map[*jsontree.Value]bool{},
		below:     map[*jsontree.Value]map[*jsontree.Value]bool{},
		children:  map[*jsontree.Value][]child{},
		besideTag: map[*jsontree.Value]bool{},
	}
}

// tagOf returns the property that a schema's discriminator names. Swagger gives only that name.
func tagOf(s *jsontree.Value) string {
	return cmp.Or(s.Get("discriminator").Str(), s.At("discriminator", "propertyName").Str())
}

// choiceKeyword returns the keyword under which a schema would list its children.
func choiceKeyword(s *jsontree.Value) string {
	if s.Get("oneOf") != nil {
		return "oneOf"
	}
	return "anyOf"
}

func listedChildren(s *jsontree.Value) []*jsontree.Value { return s.Get(choiceKeyword(s)).List() }

// isInheritance reports whether a reference, in a schema that adds to its target, is a child's
// reference to its parent.
func (l *loader) isInheritance(ctx context.Context, ref, target node) bool {
	if listedChildren(target.value) == nil {
		return tagOf(target.value) != "" && l.childrenOf(ctx, target) != nil
	}
	if l.families.below[target.value] == nil {
		below := map[*jsontree.Value]bool{}
		for _, n := range l.combined(ctx, target, "allOf", "anyOf", "oneOf") {
			below[n.value] = true
		}
		l.families.below[target.value] = below
	}
	return l.families.below[target.value][ref.value]
}

// combined returns a schema and all that it leads to, through references and the given keywords.
func (l *loader) combined(ctx context.Context, schema node, keywords ...string) []node {
	found := []node{schema}
	seen := map[*jsontree.Value]bool{schema.value: true}
	add := func(n node) {
		if !seen[n.value] {
			seen[n.value] = true
			found = append(found, n)
		}
	}
	for i := 0; i < len(found) && l.library.Spend(stepBytes) == nil; i++ {
		n := found[i]
		if n.value.Get("$ref").Is(jsontree.String) {
			if target, err := l.follow(ctx, n); err == nil {
				add(target)
			}
		}
		for _, keyword := range keywords {
			for _, part := range n.value.Get(keyword).List() {
				add(n.child(part))
			}
		}
	}
	return found
}

// inherits reports whether a child has its parent among its allOf, at any depth.
func (l *loader) inherits(ctx context.Context, c child, parent node) bool {
	return slices.ContainsFunc(l.combined(ctx, c.node, "allOf"), func(n node) bool { return n.value == parent.value })
}

// childrenOf returns the children that a parent lists, or else those of its mapping and its descendants.
func (l *loader) childrenOf(ctx context.Context, parent node) []child {
	children, known := l.families.children[parent.value]
	if known {
		return children
	}
	for _, branch := range listedChildren(parent.value) {
		c := child{node: parent.child(branch)}
		if target, err := l.resolve(ctx, c.node); err == nil && target.value != branch {
			c = child{target, path.Base(branch.Get("$ref").Text)}
		}
		children = append(children, c)
	}
	if children == nil {
		children = l.descendants(ctx, parent)
	}
	l.families.children[parent.value] = children
	return children
}

func (l *loader) descendants(ctx context.Context, parent node) (found []child) {
	l.findHeirs(ctx, l.root)
	if file, err := l.document(ctx, parent.in); err == nil {
		l.findHeirs(ctx, parent.child(file))
	}
	seen := map[*jsontree.Value]bool{}
	add := func(children ...child) {
		for _, c := range children {
			if !seen[c.value] {
				seen[c.value] = true
				found = append(found, c)
			}
		}
	}
	for _, m := range parent.value.At("discriminator", "mapping").Fields() {
		if c, ok := l.mapped(ctx, parent, m.Value.Str()); ok {
			add(c)
		}
	}
	add(l.families.heirs[parent.value]...)
	for i := 0; i < len(found) && l.library.Spend(stepBytes) == nil; i++ {
		// A child with a tag of its own chooses between its children itself.
		if tag := tagOf(found[i].value); tag == "" || tag == tagOf(parent.value) {
			add(l.families.heirs[found[i].value]...)
		}
	}
	// In Swagger, a tag can also name the parent.
	if l.swagger && found != nil && parent.in.Fragment != "" {
		add(child{parent, path.Base(parent.in.Fragment)})
	}
	return found
}

// mapped returns the schema that a value of a discriminator's mapping names: a reference or a bare name.
func (l *loader) mapped(ctx context.Context, parent node, ref string) (_ child, ok bool) {
	from := parent.child(jsontree.NewObject().Set("$ref", jsontree.NewString(ref)))
	if !strings.ContainsAny(ref, "#/") {
		if named := l.resolver.Fragment(l.root.value, "/components/schemas/"+ref); named != nil {
			from = l.root.child(named)
		}
	}
	target, err := l.resolve(ctx, from)
	return child{target, path.Base(ref)}, err == nil && ref != ""
}

// findHeirs notes the parents of each named schema in a document.
func (l *loader) findHeirs(ctx context.Context, file node) {
	if l.families.searched[file.value] {
		return
	}
	l.families.searched[file.value] = true
	named := cmp.Or(file.value.At("components", "schemas"), file.value.Get("definitions"), file.value.Get("$defs"), file.value)
	for _, m := range named.Fields() {
		heir, err := l.resolve(ctx, file.child(m.Value))
		if err != nil {
			continue
		}
		parts := slices.Clone(heir.value.Get("allOf").List())
		for i := 0; i < len(parts); i++ {
			parts = append(parts, parts[i].Get("allOf").List()...)
			if parent, err := l.resolve(ctx, heir.child(parts[i])); err == nil && parent.value != parts[i] {
				l.families.heirs[parent.value] = append(l.families.heirs[parent.value], child{heir, m.Key})
			}
		}
	}
}
