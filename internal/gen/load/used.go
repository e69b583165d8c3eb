package load

import (
	"cmp"
	"go/ast"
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
		g.r.noteType(alias.Obj())
	}
	if object := g.r.goType(t).object(); object != nil {
		g.r.noteType(object)
	}
}

// noteType also records the type that another is declared as, which has its fields.
func (r *reader) noteType(object *types.TypeName) {
	if !r.noteName(object, object.Name()) {
		return
	}
	if spec, ok := enclosing[*ast.TypeSpec](r.source, object.Pos()); ok {
		r.goType(r.fileAt(spec.Pos()).pkg.TypesInfo.TypeOf(spec.Type)).note()
	}
}

// noteConstantsIn records the constants that some syntax uses, and those that they are made of.
func (r *reader) noteConstantsIn(root ast.Node) {
	info := r.fileAt(root.Pos()).pkg.TypesInfo
	for node := range ast.Preorder(root) {
		name, _ := node.(*ast.Ident)
		if c, ok := info.Uses[name].(*types.Const); ok && r.noteName(c, c.Name()) {
			r.notePartsOf(c)
		}
	}
}

// notePartsOf records the constants that a constant is made of.
func (r *reader) notePartsOf(c *types.Const) {
	if spec, ok := enclosing[*ast.ValueSpec](r.source, c.Pos()); ok {
		r.noteConstantsIn(spec)
	}
}

func (r *reader) noteMethod(f *types.Func) {
	receiver := receiverOf(f)
	if receiver == nil {
		r.noteName(f, f.Name())
	} else {
		r.noteName(f, receiver.Obj().Name()+"."+f.Name())
	}
}

// noteName records a declaration of the module, and reports whether that is the first time.
func (r *reader) noteName(object types.Object, name string) bool {
	if !r.isInModule(object) {
		return false
	}
	dir, err := filepath.Rel(r.pkg.Dir, r.packages[object.Pkg()].Dir)
	declaration := model.Declaration{Dir: filepath.ToSlash(dir), Name: name}
	if err != nil || r.used[declaration] {
		return false
	}
	r.used[declaration] = true
	return true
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
