package load

import (
	"go/types"
	"regexp"
	"slices"

	"github.com/helve/helve/internal/gen/swag"
)

// hasRoute reports whether f has an HTTP route. Its signature then does not matter, since
// the router calls it and generated code does not.
func (f function) hasRoute() bool {
	return len(f.annotations.named("route")) > 0 || swag.Parse(f.doc).Router != nil
}

// isHandler reports whether f serves requests, or returns something that does.
func (f function) isHandler() bool {
	signature := f.object.Signature()
	if servesRequests(signature) {
		return true
	}
	if signature.Results().Len() == 0 {
		return false
	}
	result := signature.Results().At(0).Type()
	inner, _ := result.Underlying().(*types.Signature)
	return isType(result, "net/http", "Handler") || inner != nil && servesRequests(inner)
}

// requestParam matches by name, so that the generator need not import a router.
var requestParam = regexp.MustCompile(`^(net/http\.ResponseWriter|github\.com/(gin-gonic/gin|labstack/echo(/v\d+)?)\.Context)$`)

func servesRequests(signature *types.Signature) bool {
	return slices.ContainsFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool {
		t := types.Unalias(v.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		pkgPath, name := typeName(t)
		return requestParam.MatchString(pkgPath + "." + name)
	})
}

// controllers finds the types that have handlers. Their other methods are
// helpers, which a directive on the type must not expose.
func controllers(functions []function) map[*types.Named]bool {
	found := map[*types.Named]bool{}
	for _, f := range functions {
		offered := f.object.Exported() && len(f.annotations.named("skip")) == 0
		if f.receiver != nil && !f.isPromoted && (f.hasRoute() || offered && f.isHandler()) {
			found[f.receiver] = true
		}
	}
	return found
}
