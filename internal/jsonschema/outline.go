package jsonschema

import (
	"maps"
	"slices"
)

// This file describes a set to those who have no value to walk it with, such as a form.

// Unions returns the branches of each anyOf and oneOf. Those of nodes that And adds come last.
func (s Set) Unions() (unions [][]*Node) {
	for _, n := range s {
		unions = append(unions, n.unions...)
	}
	return unions
}

// IsTuple reports whether the schema of an array's item depends on its position.
func (s Set) IsTuple() bool {
	return slices.ContainsFunc(s, func(n *Node) bool { return len(n.prefix) > 0 })
}

// Unnamed returns the nodes for the items of an array, and for members that are not declared by name.
func (n *Node) Unnamed() []*Node {
	nodes := slices.Concat(n.prefix, []*Node{n.item, n.extra})
	nodes = slices.AppendSeq(nodes, maps.Values(n.patterns))
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n == nil })
}
