package shape

import (
	"reflect"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// GoChoice is an interface that stands for one of some structs.
type GoChoice struct {
	// Tag is the property that says which.
	Tag      string
	Variants []GoVariant
}

// GoVariant is one struct of a choice.
type GoVariant struct {
	// Name is the value of the tag.
	Name, Description string
	Go                GoType
	// NeedsPointer says that only a pointer to the struct has the interface's methods.
	NeedsPointer bool
}

// Variant is a GoVariant with its fields.
type Variant struct {
	GoVariant
	Type *Type
}

// iface returns the type for an interface.
func (b *Builder) iface(g GoType, at GoField) *Type {
	if g.NumMethods() == 0 || b.AnyInterface {
		return &Type{Kind: Any, Go: g}
	}
	declared, _ := g.(Declared)
	if declared == nil || b.direction.IsRequest() {
		return b.unsupported(g, at, "an interface has no one JSON form; use a concrete type, or any")
	}
	if t := b.built(g); t != nil {
		return t
	}
	choice := declared.Choice()
	if choice == nil {
		return b.unsupported(g, at, "an interface has no one JSON form; use a concrete type or any, or list its types with //helve:choice "+g.String())
	}
	t := &Type{Kind: Choice, Go: g, Tag: choice.Tag}
	b.structs[g.ID()] = t
	defer b.enter(t)()
	for _, v := range choice.Variants {
		t.Variants = append(t.Variants, b.variant(t, v, at))
	}
	return t
}

func (b *Builder) variant(choice *Type, v GoVariant, at GoField) Variant {
	invalid := func(why string) Variant { return Variant{v, b.unsupported(v.Go, at, why)} }
	if v.Go.Kind() != reflect.Struct {
		return invalid("each type of a choice must be a struct; put it in one")
	}
	if slices.ContainsFunc(jsonFields(v.Go, b.tag, false), func(f jsonField) bool { return f.name == choice.Tag }) {
		return invalid("it has a field " + jsontree.Quote(choice.Tag) + " itself; name another with tag= on //helve:choice")
	}
	t := b.structure(v.Go, at)
	// A variant is written out in place, so a cycle through it must be cut at the choice.
	choice.Recursive = choice.Recursive || slices.Contains(b.building, t)
	return Variant{v, t}
}

func (w schemaWriter) choice(t *Type) *jsontree.Value {
	branches := jsontree.NewArray()
	for _, v := range t.Variants {
		s := w.object(v.Type)
		tag := jsontree.Member{Key: t.Tag, Value: typed("string").Set("enum", jsontree.NewStrings(v.Name))}
		properties := s.Get("properties")
		properties.Members = slices.Insert(properties.Members, 0, tag)
		s.Set("required", jsontree.NewStrings(append([]string{t.Tag}, s.Get("required").Strings()...)...))
		if v.Description != "" {
			s.Set("description", jsontree.NewString(v.Description))
		}
		branches.Items = append(branches.Items, s)
	}
	if !w.input {
		branches.Items = append(branches.Items, typed("null")) // a nil interface
	}
	return jsontree.NewObject().Set("anyOf", branches) // the tags keep them apart, and more APIs take this than oneOf
}
