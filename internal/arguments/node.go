package arguments

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helve/helve/internal/jsontree"
)

// node is a compiled schema as repairs need it: the drafts' spellings made
// one, and what follows from references worked out.
type node struct {
	*jsonschema.Schema

	all          []*node   // $ref and allOf
	unions       [][]*node // anyOf and oneOf
	then, orElse *node
	dependents   map[string]*node

	names      []string // of properties, sorted
	properties map[string]*node
	patterns   map[jsonschema.Regexp]*node
	extra      *node
	prefix     []*node
	item       *node
	secret     bool

	// Set by settle.
	parts    []*node // this node and, transitively, all
	types    typeSet
	fallback *jsontree.Value // the default, if there is a valid one

	state uint8 // of the search in refersToItself
}

type graph map[*jsonschema.Schema]*node

func (g graph) node(s *jsonschema.Schema) *node {
	if s == nil || g[s] != nil {
		return g[s]
	}
	n := &node{Schema: s, names: slices.Sorted(maps.Keys(s.Properties)), secret: s.WriteOnly}
	g[s] = n

	n.all = g.nodes(append([]*jsonschema.Schema{s.Ref, s.RecursiveRef}, s.AllOf...))
	if s.DynamicRef != nil {
		n.all = append(n.all, g.node(s.DynamicRef.Ref))
	}
	for _, branches := range [][]*jsonschema.Schema{s.AnyOf, s.OneOf} {
		if len(branches) > 0 {
			n.unions = append(n.unions, g.nodes(branches))
		}
	}
	n.then, n.orElse = g.node(s.Then), g.node(s.Else)
	n.dependents = nodeMap(g, s.DependentSchemas)
	for key, dependency := range s.Dependencies {
		if schema, ok := dependency.(*jsonschema.Schema); ok {
			n.dependents[key] = g.node(schema)
		}
	}

	n.properties, n.patterns = nodeMap(g, s.Properties), nodeMap(g, s.PatternProperties)
	if extra, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
		n.extra = g.node(extra)
	}
	n.prefix, n.item = g.nodes(s.PrefixItems), g.node(s.Items2020)
	switch items := s.Items.(type) {
	case *jsonschema.Schema:
		n.item = g.node(items)
	case []*jsonschema.Schema:
		rest, _ := s.AdditionalItems.(*jsonschema.Schema)
		n.prefix, n.item = g.nodes(items), g.node(rest)
	}
	return n
}

func (g graph) nodes(schemas []*jsonschema.Schema) []*node {
	var nodes []*node
	for _, s := range schemas {
		if s != nil {
			nodes = append(nodes, g.node(s))
		}
	}
	return nodes
}

func nodeMap[K comparable](g graph, schemas map[K]*jsonschema.Schema) map[K]*node {
	nodes := make(map[K]*node, len(schemas))
	for key, s := range schemas {
		nodes[key] = g.node(s)
	}
	return nodes
}

// alongside lists the nodes that may apply to the same value as n.
func (n *node) alongside() []*node {
	nodes := slices.Concat(n.all, slices.Concat(n.unions...), []*node{n.then, n.orElse})
	nodes = slices.AppendSeq(nodes, maps.Values(n.dependents))
	return slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })
}

// refersToItself reports a cycle that consumes no input, such as {"$ref":"#"}.
func (n *node) refersToItself() bool {
	const visiting, done = 1, 2
	if n.state != 0 {
		return n.state == visiting
	}
	n.state = visiting
	if slices.ContainsFunc(n.alongside(), (*node).refersToItself) {
		return true
	}
	n.state = done
	return false
}

func (n *node) settle() {
	if n.parts != nil {
		return
	}
	n.parts, n.types = []*node{n}, declaredTypes(n.Schema)
	for _, part := range n.all {
		part.settle()
		n.parts = conjunction(n.parts).and(part)
		n.types &= part.types
	}
	for _, branches := range n.unions {
		var either typeSet
		for _, branch := range branches {
			branch.settle()
			either |= branch.types
		}
		n.types &= either
	}
	// Real schemas have defaults that contradict them. Such a default is not
	// the model's mistake, so it is left unfilled rather than refused.
	if n.Default != nil && n.Validate(*n.Default) == nil {
		n.fallback, _ = jsontree.FromAny(*n.Default)
	}
}

func (n *node) accepts(v *jsontree.Value) bool { return n.Validate(v.Any()) == nil }

// conjunction is the nodes that all apply to one value.
type conjunction []*node

func (c conjunction) and(n *node) conjunction {
	if n == nil {
		return c
	}
	if len(c) == 0 {
		return n.parts
	}
	for _, part := range n.parts {
		if !slices.Contains(c, part) {
			c = append(slices.Clip(c), part)
		}
	}
	return c
}

func (c conjunction) types() typeSet {
	types := anyType
	for _, n := range c {
		types &= n.types
	}
	return types
}

func (c conjunction) member(key string) conjunction {
	var inner conjunction
	for _, n := range c {
		property, matched := n.properties[key]
		inner = inner.and(property)
		for pattern, schema := range n.patterns {
			if pattern.MatchString(key) {
				inner, matched = inner.and(schema), true
			}
		}
		if !matched {
			inner = inner.and(n.extra)
		}
	}
	return inner
}

func (c conjunction) item(i int) conjunction {
	var inner conjunction
	for _, n := range c {
		if i < len(n.prefix) {
			inner = inner.and(n.prefix[i])
		} else {
			inner = inner.and(n.item)
		}
	}
	return inner
}

func (c conjunction) declares(key string) bool {
	return slices.ContainsFunc(c, func(n *node) bool { return n.properties[key] != nil })
}

func (c conjunction) requires(key string) bool {
	return slices.ContainsFunc(c, func(n *node) bool { return slices.Contains(n.Required, key) })
}

func (c conjunction) names() []string {
	if len(c) == 1 {
		return c[0].names
	}
	var names []string
	for _, n := range c {
		names = append(names, n.names...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// possible widens c to every node that might apply, whichever branch is taken.
func (c conjunction) possible() conjunction {
	for i := 0; i < len(c); i++ {
		for _, n := range c[i].alongside() {
			c = c.and(n)
		}
	}
	return c
}
