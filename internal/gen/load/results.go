package load

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/helve/helve/internal/gen/model"
)

// readResults notes how a function returns its value and its error, and reports whether it
// returns nothing else. Code that the author cannot change may return more before its error.
func (r *reader) readResults(object *types.Func, f *model.Func) (value *types.Var, ok bool) {
	results := slices.Collect(object.Signature().Results().Variables())
	f.Err = len(results) > 0 && isError(results[len(results)-1].Type())
	if f.Err {
		results = results[:len(results)-1]
	}
	if len(results) == 0 {
		return nil, true
	}
	mayLeaveOut := f.Err && (f.IsPromoted || object.Pkg() != r.pkg.Types)
	if mayLeaveOut && isHTTPResponse(results[0].Type()) {
		f.Unused = len(results)
		return nil, true
	}
	f.Value = true
	f.Unused = len(results) - 1
	value = results[0]
	if mayLeaveOut {
		r.warnOfLostResults(object, results[1:])
	}
	if message := insideConnect(value.Type(), "Response"); message != nil {
		f.InResponse = true
		value = types.NewVar(value.Pos(), nil, "", message)
	}
	return value, !isError(value.Type()) && (f.Unused == 0 || mayLeaveOut)
}

// warnOfLostResults warns if a result that is left out may be an answer, as the listing of a
// folder is in go-github's GetContents.
func (r *reader) warnOfLostResults(object *types.Func, leftOut []*types.Var) {
	for _, v := range leftOut {
		if !isHTTPResponse(v.Type()) {
			message := fmt.Sprintf("%s also returns %s, which is left out; to keep it, declare a method that returns one struct", object.Name(), r.show(v.Type()))
			r.resultWarnings = append(r.resultWarnings, model.Mistake{Position: r.fset.Position(r.current.pos), Message: message})
		}
	}
}

func isError(t types.Type) bool { return isType(t, "", "error") }

// isHTTPResponse reports whether t is an http.Response, or embeds one as SDKs' own do.
func isHTTPResponse(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isStruct || isType(t, "net/http", "Response") {
		return isStruct
	}
	return slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool {
		pointer, _ := f.Type().(*types.Pointer)
		return f.Embedded() && pointer != nil && isType(pointer.Elem(), "net/http", "Response")
	})
}

// isOptionList reports whether a variadic parameter takes options, such as grpc.CallOption,
// which no model could give.
func isOptionList(v *types.Var) bool {
	switch item := v.Type().(*types.Slice).Elem().Underlying().(type) {
	case *types.Signature:
		return true
	case *types.Interface:
		return !item.Empty()
	}
	return false
}
