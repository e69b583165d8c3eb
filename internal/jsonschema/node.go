package jsonschema

import (
	"maps"
	"slices"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helve/helve/internal/jsontree"
)

// Node is one subschema of a compiled schema. It has one form for what the drafts
// spell differently, and its references are already followed.
type Node struct {
	*validator.Schema
	// Source is the subschema as it was written. It is nil inside a draft's own schema.
	Source *jsontree.Value

	// The subschemas that apply to the same value.
	all          []*Node   // $ref and allOf
	unions       [][]*Node // anyOf and oneOf
	then, orElse *Node
	dependents   map[string]*Node

	// The subschemas that apply to the members of an object.
	names      []string // of properties, sorted
	properties map[string]*Node
	patterns   map[validator.Regexp]*Node
	extra      *Node

	// The subschemas that apply to the items of an array.
	prefix []*Node
	item   *Node

	// What settle works out.
	parts        Set // this node, and everything in all at any depth
	types        Types
	defaultValue *jsontree.Value // nil unless there is a valid default

	quick  *quickCheck // nil if only the validator can check a value
	tag    *TagError   // nil unless it is a branch of a tagged union
	search searchState
}

// Set returns the nodes that apply wherever n does, n among them.
func (n *Node) Set() Set { return n.parts }

// AllowedTypes returns the types that a value of n can have.
func (n *Node) AllowedTypes() Types { return n.types }

// DefaultValue returns n's default, or nil if it has none that it accepts.
func (n *Node) DefaultValue() *jsontree.Value { return n.defaultValue }

// Accepts reports whether v is valid.
func (n *Node) Accepts(v *jsontree.Value) bool {
	return n.SurelyAccepts(v) || n.Validate(v.Any()) == nil
}

// graph makes one node for each of the validator's schemas.
type graph map[*validator.Schema]*Node

func (g graph) node(s *validator.Schema) *Node {
	if s == nil || g[s] != nil {
		return g[s]
	}
	n := &Node{Schema: s, names: slices.Sorted(maps.Keys(s.Properties))}
	g[s] = n

	n.all = g.nodes(append([]*validator.Schema{s.Ref, s.RecursiveRef}, s.AllOf...))
	if s.DynamicRef != nil {
		n.all = append(n.all, g.node(s.DynamicRef.Ref))
	}
	for _, branches := range [][]*validator.Schema{s.AnyOf, s.OneOf} {
		if len(branches) > 0 {
			n.unions = append(n.unions, g.nodes(branches))
		}
	}
	n.then = g.node(s.Then)
	n.orElse = g.node(s.Else)
	n.dependents = nodeMap(g, s.DependentSchemas)
	for key, dependency := range s.Dependencies {
		if schema, ok := dependency.(*validator.Schema); ok {
			n.dependents[key] = g.node(schema)
		}
	}

	n.properties = nodeMap(g, s.Properties)
	n.patterns = nodeMap(g, s.PatternProperties)
	if extra, ok := s.AdditionalProperties.(*validator.Schema); ok {
		n.extra = g.node(extra)
	}

	n.prefix = g.nodes(s.PrefixItems)
	n.item = g.node(s.Items2020)
	switch items := s.Items.(type) {
	case *validator.Schema:
		n.item = g.node(items)
	case []*validator.Schema:
		rest, _ := s.AdditionalItems.(*validator.Schema)
		n.prefix = g.nodes(items)
		n.item = g.node(rest)
	}
	return n
}

func (g graph) nodes(schemas []*validator.Schema) []*Node {
	var nodes []*Node
	for _, s := range schemas {
		if s != nil {
			nodes = append(nodes, g.node(s))
		}
	}
	return nodes
}

func nodeMap[K comparable](g graph, schemas map[K]*validator.Schema) map[K]*Node {
	nodes := make(map[K]*Node, len(schemas))
	for key, s := range schemas {
		nodes[key] = g.node(s)
	}
	return nodes
}

// isConditional reports whether the value decides which other nodes apply with n.
func (n *Node) isConditional() bool {
	return n.unions != nil || n.then != nil || n.orElse != nil || len(n.dependents) > 0
}

// alongside lists the nodes that may apply to the same value as n.
func (n *Node) alongside() []*Node {
	nodes := slices.Concat(n.all, slices.Concat(n.unions...), []*Node{n.then, n.orElse})
	nodes = slices.AppendSeq(nodes, maps.Values(n.dependents))
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n == nil })
}

// searchState says how far refersToItself has come with a node.
type searchState uint8

const (
	unvisited searchState = iota
	visiting
	visited
)

// refersToItself reports a cycle that consumes no input, such as {"$ref":"#"}.
func (n *Node) refersToItself() bool {
	if n.search != unvisited {
		return n.search == visiting
	}
	n.search = visiting
	if slices.ContainsFunc(n.alongside(), (*Node).refersToItself) {
		return true
	}
	n.search = visited
	return false
}

// settle works out what follows from n's references, once for all calls.
func (n *Node) settle() {
	if n.parts != nil {
		return
	}
	n.parts = Set{n}
	n.types = declaredTypes(n.Schema)
	for _, part := range n.all {
		part.settle()
		n.parts = n.parts.And(part)
		n.types &= part.types
	}
	for _, branches := range n.unions {
		var either Types
		for _, branch := range branches {
			branch.settle()
			either |= branch.types
		}
		n.types &= either
	}
	// Real schemas have defaults that contradict them. Such a default is not
	// the model's mistake, so it is left unfilled rather than refused.
	if n.Default != nil && n.Validate(*n.Default) == nil {
		n.defaultValue, _ = jsontree.FromAny(*n.Default)
	}
}
