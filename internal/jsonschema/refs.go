package jsonschema

import (
	"net/url"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// indexFrom is the number of members from which a Resolver indexes an object.
const indexFrom = 32

// Resolver finds what the fragment of a $ref names in a document. It indexes the
// large objects that it passes, since one can hold thousands of schemas. So a document
// must not change while a Resolver is in use. The zero value is ready, and is not
// safe for concurrent use.
type Resolver struct {
	indexes map[*jsontree.Value]map[string]*jsontree.Value
	anchors map[*jsontree.Value]map[string]*jsontree.Value // by document and name
}

// Fragment returns the value that a decoded URL fragment names, or nil. The fragment
// is empty for the whole document, a JSON Pointer, or the name of an $anchor.
func (r *Resolver) Fragment(document *jsontree.Value, fragment string) *jsontree.Value {
	if fragment != "" && fragment[0] != '/' {
		return r.anchor(document, fragment)
	}
	target := document
	for _, token := range jsontree.SplitPointer(fragment) {
		target = r.member(target, token)
	}
	return target
}

func (r *Resolver) member(v *jsontree.Value, key string) *jsontree.Value {
	if len(v.Fields()) < indexFrom {
		return v.At(key)
	}
	if r.indexes == nil {
		r.indexes = map[*jsontree.Value]map[string]*jsontree.Value{}
	}
	index := r.indexes[v]
	if index == nil {
		index = make(map[string]*jsontree.Value, len(v.Members))
		for _, m := range v.Members {
			index[m.Key] = m.Value
		}
		r.indexes[v] = index
	}
	return index[key]
}

// anchor searches every value, because the document need not be a schema itself:
// an OpenAPI description holds its schemas under keys that are no keywords.
func (r *Resolver) anchor(document *jsontree.Value, name string) *jsontree.Value {
	if r.anchors == nil {
		r.anchors = map[*jsontree.Value]map[string]*jsontree.Value{}
	}
	if r.anchors[document] == nil {
		r.anchors[document] = map[string]*jsontree.Value{}
		document.Walk(func(v *jsontree.Value) { r.anchors[document][v.Get("$anchor").Str()] = v })
	}
	return r.anchors[document][name]
}

// Links maps each schema that has a reference to the schema that it refers to.
type Links map[*jsontree.Value]*jsontree.Value

// targetFunc returns the schema that s refers to, or nil.
type targetFunc func(s *jsontree.Value) *jsontree.Value

func (l Links) target(s *jsontree.Value) *jsontree.Value { return l[s] }

const defsPrefix = "#/$defs/"

// Ref returns a schema that refers to a name in $defs.
func Ref(name string) *jsontree.Value {
	return jsontree.NewObject().Set("$ref", jsontree.NewString(defsPrefix+name))
}

// RefName is the inverse of [Ref]. It returns "" for a schema without a reference.
func RefName(s *jsontree.Value) string { return strings.TrimPrefix(s.Get("$ref").Str(), defsPrefix) }

// Link resolves every $ref and $dynamicRef of a schema that stands alone, minding
// the scope of each $id. A reference that leads nowhere is left out.
func Link(root *jsontree.Value) Links {
	l := linker{root: root, named: map[string]*jsontree.Value{}, pending: map[*jsontree.Value]*url.URL{}}
	l.scan(root, &url.URL{Scheme: "helve", Path: "/schema"})

	links := Links{}
	for len(l.pending) > 0 { // resolving one reference can bring others to light
		for s, ref := range l.pending {
			delete(l.pending, s)
			if target := l.resolve(ref); target != nil {
				links[s] = target
			}
		}
	}
	return links
}

type linker struct {
	root     *jsontree.Value
	resolver Resolver
	named    map[string]*jsontree.Value   // schemas by their absolute URL
	pending  map[*jsontree.Value]*url.URL // references that are not resolved yet
}

// scan records the names and references of s and of the schemas inside it.
func (l *linker) scan(s *jsontree.Value, base *url.URL) {
	if s == l.root || s.Get("$id") != nil {
		if id, err := base.Parse(s.Get("$id").Str()); err == nil {
			l.named[id.String()] = s
			base = id
		}
	}
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if name := s.Get(keyword); name != nil {
			if anchor, err := base.Parse("#" + name.Str()); err == nil {
				l.named[anchor.String()] = s
			}
		}
	}
	if text := reference(s); text != "" {
		if ref, err := base.Parse(text); err == nil {
			l.pending[s] = ref
		}
	}
	Children(s, func(_ string, child *jsontree.Value) *jsontree.Value {
		l.scan(child, base)
		return child
	})
}

func (l *linker) resolve(ref *url.URL) *jsontree.Value {
	pointer := ref.Fragment
	if !strings.HasPrefix(pointer, "/") {
		return l.named[ref.String()]
	}
	document := *ref
	document.Fragment = ""
	target := l.resolver.Fragment(l.named[document.String()], pointer)

	// A target under a key that is no keyword, such as "components", has not been scanned.
	name := document.String() + "#" + pointer
	if target != nil && l.named[name] == nil {
		l.named[name] = target
		l.scan(target, &document)
	}
	return target
}

func reference(s *jsontree.Value) string {
	if ref := s.Get("$ref"); ref != nil {
		return ref.Str()
	}
	return s.Get("$dynamicRef").Str()
}

// IsRecursive reports whether the references of a schema form a cycle.
func IsRecursive(root *jsontree.Value) bool {
	return len(cycles(root, Link(root).target)) > 0
}

// cycles returns a set that holds at least one schema of every cycle of references.
func cycles(root *jsontree.Value, targetOf targetFunc) map[*jsontree.Value]bool {
	cyclic := map[*jsontree.Value]bool{}
	open := map[*jsontree.Value]bool{} // true while a schema is being visited, and false afterwards
	var visit func(s *jsontree.Value)
	visit = func(s *jsontree.Value) {
		if isOpen, seen := open[s]; seen {
			if isOpen {
				cyclic[s] = true
			}
			return
		}
		open[s] = true
		if target := targetOf(s); target != nil {
			visit(target)
		}
		Children(s, func(keyword string, child *jsontree.Value) *jsontree.Value {
			if keyword != "$defs" && keyword != "definitions" {
				visit(child)
			}
			return child
		})
		open[s] = false
	}
	visit(root)
	return cyclic
}
