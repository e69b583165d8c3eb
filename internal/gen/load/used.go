package load

import (
	"cmp"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"github.com/helve/helve/internal/gen/model"
)

// This file notes the declarations of the module that generated code was made from, so that
// a build or a test can tell when one has changed.

// object returns the declaration of a named type, or nil.
func (g goType) object() *types.TypeName {
	if named, ok := types.Unalias(g.t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj()
	}
	return nil
}

// note records that the type's declaration has been read.
func (g goType) note() {
	t := g.t
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if alias, ok := t.(*types.Alias); ok {
		g.r.noteName(alias.Obj(), alias.Obj().Name())
	}
	if object := g.r.goType(t).object(); object != nil {
		g.r.noteName(object, object.Name())
	}
}

func (r *reader) noteMethod(f *types.Func) {
	receiver := receiverOf(f)
	switch {
	case receiver == nil:
		r.noteName(f, f.Name())
	case types.IsInterface(receiver):
		r.goType(receiver).note()
	default:
		r.noteName(f, receiver.Obj().Name()+"."+f.Name())
	}
}

func (r *reader) noteName(object types.Object, name string) {
	if !r.isInModule(object) {
		return
	}
	dir, err := filepath.Rel(r.pkg.Dir, r.packages[object.Pkg()].Dir)
	if err == nil {
		r.used[model.Declaration{Dir: filepath.ToSlash(dir), Name: name}] = true
	}
}

// isInModule reports whether a declaration changes only together with the tools' package.
func (r *reader) isInModule(object types.Object) bool {
	owner := r.packages[object.Pkg()]
	return owner == r.pkg || owner != nil && owner.Module != nil && r.pkg.Module != nil && owner.Module.Path == r.pkg.Module.Path
}

func (r *reader) usedDeclarations() []model.Declaration {
	return slices.SortedFunc(maps.Keys(r.used), func(a, b model.Declaration) int {
		return cmp.Or(cmp.Compare(a.Dir, b.Dir), cmp.Compare(a.Name, b.Name))
	})
}

// Layout returns the fields of a struct as they are declared, if a build is to fail when they
// change. A type of another module may change under a build that its users cannot mend.
func (g goType) Layout() (_ []model.DeclaredField, isPinned bool) {
	object := g.object()
	fields, isStruct := g.t.Underlying().(*types.Struct)
	if !isStruct || object == nil || !g.r.isInModule(object) || !g.Nameable() || !g.r.nameable(fields) || g.r.constraintAt(object.Pos()) != "" {
		return nil, false
	}
	var layout []model.DeclaredField
	for i := range fields.NumFields() {
		f := fields.Field(i)
		if !isSpelledOut(f.Type()) {
			return nil, false
		}
		layout = append(layout, model.DeclaredField{Name: f.Name(), Type: g.r.goType(f.Type()), Tag: fields.Tag(i), Embedded: f.Embedded()})
	}
	return layout, true
}

// isSpelledOut reports whether writing a type out is sure to give the same type. One that
// does not compile yet, or that has a function or an interface written in place, may not.
func isSpelledOut(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid && t.Kind() != types.UnsafePointer
	case *types.Signature:
		return false
	case *types.Interface:
		return t.Empty()
	case *types.Map:
		return isSpelledOut(t.Key()) && isSpelledOut(t.Elem())
	case interface{ Elem() types.Type }:
		return isSpelledOut(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !isSpelledOut(f.Type()) })
	}
	return true
}
