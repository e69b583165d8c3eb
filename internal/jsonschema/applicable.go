package jsonschema

import (
	"slices"
	"strconv"

	"github.com/helve/helve/internal/jsontree"
)

// Set is the nodes that apply to one value. It is the one answer to "which schemas
// apply at this path": repairs, defaults, masking, the labels that an approver sees
// and the names shown to a model API all walk a value with it.
//
// Start from [Node.Set] of the root, and step down with Member and Item. A set holds
// only what applies for certain. Narrow adds the branches that a given value takes,
// and Possible adds every branch.
type Set []*Node

// And returns the set with n, and all that applies with n. It does not change s.
func (s Set) And(n *Node) Set {
	if n == nil {
		return s
	}
	if len(s) == 0 {
		return n.parts
	}
	for _, part := range n.parts {
		if !slices.Contains(s, part) {
			s = append(slices.Clip(s), part)
		}
	}
	return s
}

// Member returns the nodes that apply to the member of an object.
func (s Set) Member(key string) Set {
	var inner Set
	for _, n := range s {
		property, matched := n.properties[key]
		inner = inner.And(property)
		for pattern, schema := range n.patterns {
			if pattern.MatchString(key) {
				inner = inner.And(schema)
				matched = true
			}
		}
		if !matched {
			inner = inner.And(n.extra)
		}
	}
	return inner
}

// Property is Member without the nodes that apply only through a pattern or
// additionalProperties. It is empty unless the key is declared.
func (s Set) Property(key string) Set {
	var inner Set
	for _, n := range s {
		inner = inner.And(n.properties[key])
	}
	return inner
}

// Item returns the nodes that apply to the item of an array.
func (s Set) Item(i int) Set {
	var inner Set
	for _, n := range s {
		if i < len(n.prefix) {
			inner = inner.And(n.prefix[i])
		} else {
			inner = inner.And(n.item)
		}
	}
	return inner
}

// Step returns the nodes that apply one token of a JSON Pointer further down, where
// a number can be a key or an index.
func (s Set) Step(token string) Set {
	inner := s.Member(token)
	if i, err := strconv.Atoi(token); err == nil && i >= 0 {
		for _, n := range s.Item(i) {
			inner = inner.And(n)
		}
	}
	return inner
}

// Possible returns every node that might apply, whichever branch is taken.
func (s Set) Possible() Set {
	for i := 0; i < len(s); i++ {
		if !s[i].isConditional() {
			continue
		}
		for _, n := range s[i].alongside() {
			s = s.And(n)
		}
	}
	return s
}

// Narrow adds the conditional schemas that apply to v, and the branch of each union
// that alone has v's type. It returns the other unions as undecided.
func (s Set) Narrow(v *jsontree.Value) (narrowed Set, undecided [][]*Node) {
	for i := 0; i < len(s); i++ {
		n := s[i]
		if !n.isConditional() {
			continue
		}
		for _, branches := range n.unions {
			fitting := slices.DeleteFunc(slices.Clone(branches), func(b *Node) bool { return b.types&TypeOf(v) == 0 })
			if len(fitting) == 1 {
				s = s.And(fitting[0])
			} else if len(fitting) > 1 {
				undecided = append(undecided, fitting)
			}
		}
		if n.If != nil {
			if n.If.Validate(v.Any()) == nil {
				s = s.And(n.then)
			} else {
				s = s.And(n.orElse)
			}
		}
		for key, dependent := range n.dependents {
			if v.Get(key) != nil {
				s = s.And(dependent)
			}
		}
	}
	return s, undecided
}

// For returns the nodes that apply to a valid v. It is Narrow, and also takes the
// branch of each undecided union that alone accepts v.
func (s Set) For(v *jsontree.Value) Set {
	s, undecided := s.Narrow(v)
	for _, branches := range undecided {
		if valid := Accepting(branches, v); len(valid) == 1 {
			s, _ = s.And(valid[0]).Narrow(v)
		}
	}
	return s
}

// Accepting returns the branches of a union for which v is valid.
func Accepting(branches []*Node, v *jsontree.Value) []*Node {
	value := v.Any()
	return slices.DeleteFunc(slices.Clone(branches), func(b *Node) bool { return b.Validate(value) != nil })
}

// Types returns the types that every node allows.
func (s Set) Types() Types {
	types := AnyType
	for _, n := range s {
		types &= n.types
	}
	return types
}

// Declares reports whether a node lists the key among its properties.
func (s Set) Declares(key string) bool {
	return slices.ContainsFunc(s, func(n *Node) bool { return n.properties[key] != nil })
}

// Requires reports whether a node requires the key.
func (s Set) Requires(key string) bool {
	return slices.ContainsFunc(s, func(n *Node) bool { return slices.Contains(n.Required, key) })
}

// IsSecret reports whether a node marks the value "writeOnly".
func (s Set) IsSecret() bool {
	return slices.ContainsFunc(s, func(n *Node) bool { return n.WriteOnly })
}

// Names returns the declared properties, sorted. The caller must not change the list.
func (s Set) Names() []string {
	if len(s) == 1 {
		return s[0].names
	}
	var names []string
	for _, n := range s {
		names = append(names, n.names...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Keyword returns a keyword as it is written in the first node that has it, or nil.
func (s Set) Keyword(name string) *jsontree.Value {
	for _, n := range s {
		if value := n.Source.Get(name); value != nil {
			return value
		}
	}
	return nil
}
