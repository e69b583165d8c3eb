package dialect

import (
	"net/url"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// links maps each schema that has a reference to the schema it refers to.
type links map[*schema]*schema

// link resolves the references of a document. One that leads nowhere is left out.
func link(root *schema) links {
	named, wanted := map[string]*schema{}, map[*schema]*url.URL{}
	var visit func(s *schema, base *url.URL)
	visit = func(s *schema, base *url.URL) {
		if id, err := base.Parse(s.Get("$id").Str()); err == nil && (s == root || s.Get("$id") != nil) {
			named[id.String()], base = s, id
		}
		for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
			if anchor, err := base.Parse("#" + s.Get(keyword).Str()); err == nil && s.Get(keyword) != nil {
				named[anchor.String()] = s
			}
		}
		if ref, err := base.Parse(reference(s)); err == nil && reference(s) != "" {
			wanted[s] = ref
		}
		jsonschema.Children(s, func(_ string, child *schema) *schema {
			visit(child, base)
			return child
		})
	}
	base := &url.URL{Scheme: "helve", Path: "/schema"}
	visit(root, base)

	l := links{}
	for len(wanted) > 0 {
		for s, ref := range wanted {
			delete(wanted, s)
			target := named[ref.String()]
			if pointer := ref.Fragment; strings.HasPrefix(pointer, "/") {
				ref.Fragment = ""
				target = named[ref.String()].At(jsontree.SplitPointer(pointer)...)
				// A target under a key that is no keyword, such as "components", has not been visited.
				if _, seen := named[ref.String()+"#"+pointer]; !seen && target != nil {
					named[ref.String()+"#"+pointer] = target
					visit(target, ref)
				}
			}
			if target != nil {
				l[s] = target
			}
		}
	}
	return l
}

func reference(s *schema) string {
	if ref := s.Get("$ref"); ref != nil {
		return ref.Str()
	}
	return s.Get("$dynamicRef").Str()
}

// cycles returns schemas enough that every cycle of references passes through one.
func (l links) cycles(root *schema) map[*schema]bool {
	cyclic, open := map[*schema]bool{}, map[*schema]bool{}
	var visit func(s *schema)
	visit = func(s *schema) {
		if isOpen, seen := open[s]; seen {
			cyclic[s] = cyclic[s] || isOpen
			return
		}
		open[s] = true
		if target := l[s]; target != nil {
			visit(target)
		}
		jsonschema.Children(s, func(keyword string, child *schema) *schema {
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
