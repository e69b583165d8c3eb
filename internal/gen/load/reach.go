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
	if t == nil || seen[t] {
		return nil
	}
	seen[t] = true
	if t.Recursive && !t.Go.(goType).Nameable() {
		mistakes = append(mistakes, shape.Mistake{Field: at, Message: t.Go.String() + " contains itself and cannot be named from the tool's package; export it"})
	}
	for _, f := range t.Fields {
		last := f.Path[len(f.Path)-1]
		if !selectable(t.Go.(goType), f.Path) {
			mistakes = append(mistakes, shape.Mistake{Field: last, Message: last.Name + " lies in an unexported embedded struct, out of the reach of the tool's package; export that struct"})
		}
		mistakes = append(mistakes, unreachable(f.Type, last, seen)...)
	}
	return append(mistakes, unreachable(t.Elem, at, seen)...)
}

// selectable reports whether a field is still found when the hidden steps on its
// path are left out and promotion has to do their work.
func selectable(outer goType, path []shape.GoField) bool {
	var want []int
	for _, step := range path {
		if want = append(want, step.Index); step.Hidden {
			if step.Type.Kind() == reflect.Pointer {
				return false
			}
			continue
		}
		if _, got, _ := types.LookupFieldOrMethod(outer.t, true, outer.r.pkg.Types, step.Name); !slices.Equal(got, want) {
			return false
		}
		outer, want = step.Type.(goType), nil
	}
	return want == nil
}
