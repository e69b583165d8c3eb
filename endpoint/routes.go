package endpoint

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// routes finds the operations that were given together.
type routes struct {
	all     []*binding
	byRoute map[routeKey]*binding
	// shapes has the shape of every path, whatever its method.
	shapes map[string]bool
}

// routeKey has the path's patterns too, since only those tell /v1/{name=jobs/*} from /v1/{name=queues/*}.
type routeKey struct{ base, method, shape, patterns string }

// routeKey returns the key of a route whose placeholders have the patterns of b's.
func (b *binding) routeKey(method, shape string) routeKey {
	key := routeKey{base: b.base, method: method, shape: shape}
	if len(b.patterns) > 0 {
		names := placeholdersOf(b.op.Path)
		for i, name := range names[:min(len(names), strings.Count(shape, "{}"))] {
			if pattern := b.patterns[name]; pattern != "" {
				key.patterns += fmt.Sprintf("%d=%s ", i, pattern)
			}
		}
	}
	return key
}

func newRoutes(bindings []*binding) *routes {
	r := &routes{byRoute: map[routeKey]*binding{}, shapes: map[string]bool{}}
	for _, b := range bindings {
		if b == nil {
			continue
		}
		r.all = append(r.all, b)
		key := b.routeKey(b.op.Method, shapeOf(b.op.Path))
		// A query or fragment in a path selects one of several operations, whose subjects may differ.
		if r.byRoute[key] == nil && !strings.ContainsAny(b.op.Path, "?#") {
			r.byRoute[key] = b
			r.shapes[key.shape] = true
		}
	}
	return r
}

// find returns the operation on a route beside that of from, or nil.
func (r *routes) find(from *binding, method, shape string) *binding {
	return r.byRoute[from.routeKey(method, shape)]
}

// serving returns the GET that serves a path, which may have a value where the GET has a placeholder.
func (r *routes) serving(from *binding, path string) *binding {
	shape := shapeOf(path)
	if get := r.find(from, http.MethodGet, shape); get != nil {
		return get
	}
	var best *binding
	for _, b := range r.all {
		// A GET without patterns serves any values.
		if r.byRoute[routeKey{base: from.base, method: http.MethodGet, shape: shapeOf(b.op.Path)}] != b {
			continue
		}
		fits := slices.EqualFunc(segmentsOf(shape), segmentsOf(shapeOf(b.op.Path)), func(got, want string) bool { return got == want || want == "{}" })
		if fits && (best == nil || len(placeholdersOf(b.op.Path)) < len(placeholdersOf(best.op.Path))) {
			best = b
		}
	}
	return best
}

// shapeOf returns a path without the names of its placeholders, so that they match by position.
func shapeOf(path string) string {
	return "/" + strings.Join(segmentsOf(placeholder.ReplaceAllString(path, "{}")), "/")
}

// segmentsOf splits a path, without its query and a final slash.
func segmentsOf(path string) []string {
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	return strings.Split(strings.Trim(path, "/"), "/")
}

func placeholdersOf(path string) (names []string) {
	for _, match := range placeholder.FindAllStringSubmatch(path, -1) {
		names = append(names, match[1])
	}
	return names
}

// isItem reports whether a path ends in a placeholder.
func isItem(path string) bool { return strings.HasSuffix(shapeOf(path), "/{}") }

func isEdit(method string) bool { return method == http.MethodPatch || method == http.MethodPut }

// label names an operation in a note.
func (b *binding) label() string { return b.op.Method + " " + b.statedPath }

// argumentAt returns the argument that goes to a place in the request.
func (b *binding) argumentAt(in Location, key string) (argument, bool) {
	for _, a := range b.arguments {
		if a.in == in && (a.key == key || in == InHeader && strings.EqualFold(a.key, key)) {
			return a, true
		}
	}
	return argument{}, false
}
