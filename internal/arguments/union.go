package arguments

import (
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// narrow adds to c the conditional schemas that apply to v, and the branch of
// each union that alone has v's type. It returns the other unions as open.
func (c conjunction) narrow(v *jsontree.Value) (narrowed conjunction, open [][]*node) {
	for i := 0; i < len(c); i++ {
		n := c[i]
		for _, branches := range n.unions {
			fitting := slices.DeleteFunc(slices.Clone(branches), func(b *node) bool { return b.types&typeOf(v) == 0 })
			if len(fitting) == 1 {
				c = c.and(fitting[0])
			} else if len(fitting) > 1 {
				open = append(open, fitting)
			}
		}
		if n.If != nil {
			if n.If.Validate(v.Any()) == nil {
				c = c.and(n.then)
			} else {
				c = c.and(n.orElse)
			}
		}
		for key, dependent := range n.dependents {
			if v.Get(key) != nil {
				c = c.and(dependent)
			}
		}
	}
	return c, open
}

type attempt struct {
	value  *jsontree.Value
	branch *node
}

type mended struct {
	value *jsontree.Value // nil if the branch does not accept it
	notes notes
}

// mendUnion mends v when every branch that it can be made to fit agrees on the
// result. Branches that accept v as it is leave the others no say.
func (r *reading) mendUnion(v *jsontree.Value, branches []*node, path []string) *jsontree.Value {
	if valid := accepting(branches, v); len(valid) > 0 {
		branches = valid
	}
	var chosen mended
	for _, branch := range branches {
		m := r.try(v, branch, path)
		switch {
		case m.value == nil:
		case chosen.value == nil:
			chosen = m
		case chosen.value != m.value && chosen.value.String() != m.value.String():
			r.problems = slices.Concat(r.problems, chosen.notes.problems, m.notes.problems)
			return v
		}
	}
	if chosen.value == nil {
		return v
	}
	r.repairs = append(r.repairs, chosen.notes.repairs...)
	r.problems = append(r.problems, chosen.notes.problems...)
	return chosen.value
}

// try mends v for one branch. Attempts are remembered, or nested unions would
// take exponential time.
func (r *reading) try(v *jsontree.Value, branch *node, path []string) mended {
	if m, ok := r.tried[attempt{v, branch}]; ok {
		return m
	}
	outer := r.notes
	r.notes = notes{}
	m := mended{value: r.mend(v, branch.parts, path)}
	m.notes, r.notes = r.notes, outer
	if !branch.accepts(m.value) {
		m.value = nil
	}
	if r.tried == nil {
		r.tried = map[attempt]mended{}
	}
	r.tried[attempt{v, branch}] = m
	return m
}

func accepting(branches []*node, v *jsontree.Value) []*node {
	value := v.Any()
	return slices.DeleteFunc(slices.Clone(branches), func(b *node) bool { return b.Validate(value) != nil })
}
