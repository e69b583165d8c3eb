package load

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/helve/helve/internal/gotypes/shape"
)

// unreachable finds the parts of a type that reflection could read and generated
// code cannot, because another package has not exported their names.
func unreachable(t *shape.Type, at shape.GoField, seen map[*shape.Type]bool) (mistakes []shape.Mistake) {
	if t == nil || seen[t] || t.Kind == shape.Message { // protojson reaches all of a message
		return nil
	}
	seen[t] = true
	if t.Recursive && !t.Go.(goType).Nameable() {
		message := t.Go.String() + " contains itself and cannot be named from the tool's package; export it"
		mistakes = append(mistakes, shape.Mistake{Field: at, Message: message})
	}
	for _, f := range t.Fields {
		last := f.Path[len(f.Path)-1]
		if !selectable(t.Go.(goType), f.Path) {
			message := last.Name + " lies in an unexported embedded struct, out of the reach of the tool's package; export that struct"
			mistakes = append(mistakes, shape.Mistake{Field: last, Message: message})
		}
		mistakes = append(mistakes, unreachable(f.Type, last, seen)...)
	}
	for _, v := range t.Variants {
		mistakes = append(mistakes, unreachable(v.Type, at, seen)...)
	}
	return append(mistakes, unreachable(t.Elem, at, seen)...)
}

// selectable reports whether generated code can select a field. It cannot name the
// unexported embedded structs on the path, so Go's field promotion must lead to the same
// field without them.
func selectable(outer goType, path []shape.GoField) bool {
	var want []int
	for _, step := range path {
		want = append(want, step.Index)
		if step.Hidden {
			if step.Type.Kind() == reflect.Pointer {
				return false
			}
			continue
		}
		_, got, _ := types.LookupFieldOrMethod(outer.t, true, outer.r.pkg.Types, step.Name)
		if !slices.Equal(got, want) {
			return false
		}
		outer = step.Type.(goType)
		want = nil
	}
	return want == nil
}
