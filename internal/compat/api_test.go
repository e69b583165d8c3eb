package compat

import (
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/helve/helve/internal/testkit/expect"
)

const module = "github.com/helve/helve"

// isPublic reports whether a path inside the module is that of a package for users.
func isPublic(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool {
		return slices.Contains([]string{"internal", "cmd", "examples", "docs"}, part)
	})
}

// TestTheAPIOnlyGrows compares the exported API, one promise to a line, with api.txt.
// HELVE_UPDATE=1 adds new lines to that file, and never takes one away.
func TestTheAPIOnlyGrows(t *testing.T) {
	paths := slices.DeleteFunc(goList(t, module+"/..."), func(path string) bool { return !isPublic(path) })
	var now []string
	for _, p := range expect.Must(packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)) {
		expect.Equal(t, p.Errors, nil)
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				now = append(now, promises(object)...)
			}
		}
	}
	promised := strings.FieldsFunc(string(expect.Must(os.ReadFile("api.txt"))), func(r rune) bool { return r == '\n' || r == '\r' })
	if os.Getenv("HELVE_UPDATE") == "1" {
		promised = slices.Compact(slices.Sorted(slices.Values(append(promised, now...))))
		expect.OK(t, os.WriteFile("api.txt", []byte(strings.Join(promised, "\n")+"\n"), 0o600))
	}
	for _, line := range promised {
		if !slices.Contains(now, line) {
			t.Errorf("incompatible change; this is gone or different: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(promised, line) {
			t.Errorf("new, and a promise once released; HELVE_UPDATE=1 adds it: %s", line)
		}
	}
}

func promises(object types.Object) (lines []string) {
	add := func(format string, args ...any) {
		lines = append(lines, "helve"+strings.TrimPrefix(object.Pkg().Path(), module)+"."+object.Name()+fmt.Sprintf(format, args...))
	}
	switch object := object.(type) {
	case *types.Const:
		add(" const %s = %s", show(object.Type()), object.Val().ExactString())
	case *types.Var, *types.Func:
		add(" %s", show(object.Type()))
	case *types.TypeName:
		t := types.Unalias(object.Type())
		if named, ok := t.(*types.Named); ok && named.TypeParams() != nil {
			add(" type parameters %s", typeParams(named.TypeParams()))
		}
		if types.Comparable(t) {
			add(" is comparable")
		}
		if fields, ok := t.Underlying().(*types.Struct); ok {
			add(" struct")
			for i := range fields.NumFields() {
				if field := fields.Field(i); field.Exported() {
					add(".%s %s", field.Name(), strings.TrimSpace(show(field.Type())+" "+fields.Tag(i)))
				}
			}
		} else {
			add(" type %s", show(t.Underlying())) // an interface is one line, so it cannot grow
		}
		for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
			if name := method.Obj().Name(); method.Obj().Exported() && types.NewMethodSet(t).Lookup(nil, name) != nil {
				add(".%s %s", name, show(method.Type()))
			} else if method.Obj().Exported() {
				add(".%s (on a pointer) %s", name, show(method.Type()))
			}
		}
	}
	return lines
}

// show leaves out the names of a function's parameters, which are no promise.
func show(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var parts []string
		for v := range tuple.Variables() {
			parts = append(parts, show(v.Type()))
		}
		if tuple == signature.Params() && signature.Variadic() {
			parts[len(parts)-1] = "..." + parts[len(parts)-1][2:]
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return strings.TrimSuffix("func"+typeParams(signature.TypeParams())+list(signature.Params())+" "+list(signature.Results()), " ()")
}

func typeParams(list *types.TypeParamList) (text string) {
	for p := range list.TypeParams() {
		text += "[" + p.Obj().Name() + " " + show(p.Constraint()) + "]"
	}
	return text
}
