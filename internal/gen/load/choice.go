package load

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/digest"
	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/naming"
)

// Choice reads the //helve:choice of an interface. That stands on the interface, or in the
// package of the tools with the interface's name first.
func (g goType) Choice() *shape.GoChoice {
	a, isDeclared := g.r.choices[g.ID()]
	if !isDeclared {
		a, isDeclared = g.typeDirective("choice")
		a, _ = cutInterface(a)
	}
	if !isDeclared {
		return nil
	}
	g.note()
	choice := &shape.GoChoice{Tag: "type"}
	iface := g.t.Underlying().(*types.Interface)
	for _, t := range a.tokens {
		switch {
		case t.Kind != directive.Option || t.Value == "":
			g.r.mistake(a.at(t), "//helve:choice takes tag=NAME, and VALUE=Type for each type, as in //helve:choice tag=kind round=Circle")
		case t.Key == "tag":
			choice.Tag = t.Value
		case slices.ContainsFunc(choice.Variants, func(v shape.GoVariant) bool { return v.Name == t.Key }):
			g.r.mistake(a.at(t), "%s is given twice; keep one", t.Key)
		default:
			g.addVariant(choice, t.Key, g.r.typeAt(a.at(t), strings.TrimPrefix(t.Value, "*")), a)
		}
	}
	if !slices.ContainsFunc(a.tokens, func(t directive.Token) bool { return t.Key != "tag" }) {
		for _, t := range g.r.implementers(iface, g.object().Pkg()) {
			g.addVariant(choice, variantName(t.Obj().Name(), g.object().Name()), t, a)
		}
	}
	if len(choice.Variants) == 0 {
		g.r.mistake(a.pos, "%s has no types to choose from; name them, as in //helve:choice round=Circle", g)
	}
	return choice
}

// cutInterface returns a //helve:choice without the interface that it may start with, and that.
func cutInterface(a annotation) (_ annotation, iface string) {
	if len(a.tokens) > 0 && a.tokens[0].Kind == directive.Flag {
		iface = a.tokens[0].Key
		a.tokens = a.tokens[1:]
	}
	return a, iface
}

// readChoices notes each //helve:choice that names its interface.
func (r *reader) readChoices(list annotations) {
	for _, a := range list.named("choice") {
		a, name := cutInterface(a)
		if name == "" {
			continue
		}
		t := r.typeAt(a.argsPos, name)
		switch {
		case t == nil:
		case r.goType(t).object() == nil || !types.IsInterface(t):
			r.mistake(a.argsPos, "%s is no named interface; name one, or put the directive on one", name)
		default:
			r.choices[r.intern(t)] = a
		}
	}
}

func (g goType) addVariant(choice *shape.GoChoice, name string, t types.Type, a annotation) {
	if t == nil {
		return
	}
	iface := g.t.Underlying().(*types.Interface)
	variant := g.r.goType(t)
	isSame := func(other shape.GoVariant) bool { return other.Name == name || other.Go.ID() == variant.ID() }
	switch {
	case !types.Implements(types.NewPointer(t), iface):
		g.r.mistake(a.pos, "%s does not have the methods of %s; add them, or leave it out", variant, g)
	case !variant.Nameable() || !g.Nameable():
		g.r.mistake(a.pos, "%s or %s cannot be named from the tools' package; export it, or list the other types as VALUE=Type", g, variant)
	case slices.ContainsFunc(choice.Variants, isSame):
		g.r.mistake(a.pos, "%s would share its type or the value %q with another; give each its own, as VALUE=Type", variant, name)
	default:
		v := shape.GoVariant{Name: name, Go: variant, NeedsPointer: !types.Implements(t, iface)}
		if docs := variant.docs(); len(docs) > 0 {
			v.Description = description(variant.object().Name(), docs[0])
		}
		if object := variant.object(); object != nil {
			g.r.noteName(object, object.Name()+digest.InChoice)
		}
		choice.Variants = append(choice.Variants, v)
	}
}

// implementers returns a package's types that have an interface's methods, by name.
func (r *reader) implementers(iface *types.Interface, pkg *types.Package) (found []*types.Named) {
	for _, name := range pkg.Scope().Names() {
		object, _ := pkg.Scope().Lookup(name).(*types.TypeName)
		if object == nil {
			continue
		}
		t, isNamed := object.Type().(*types.Named)
		if isNamed && !types.IsInterface(t) && t.TypeParams().Len() == 0 && types.Implements(types.NewPointer(t), iface) {
			found = append(found, t)
		}
	}
	return found
}

// variantName makes "card" of CardPayment, for the interface Payment.
func variantName(variant, iface string) string {
	return naming.Snake(cmp.Or(strings.TrimSuffix(variant, iface), variant))
}
