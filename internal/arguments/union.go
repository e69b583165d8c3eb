package arguments

import (
	"slices"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// attempt is a value, tried against one branch of a union.
type attempt struct {
	value  *jsontree.Value
	branch *jsonschema.Node
}

// repaired is what came of an attempt.
type repaired struct {
	value *jsontree.Value // nil if the branch does not accept it
	notes notes
}

// repairUnion repairs v when every branch that it can be made to fit agrees on the
// result. If some branches accept v as it is, only those are tried.
func (r *reading) repairUnion(v *jsontree.Value, branches []*jsonschema.Node, path []string) *jsontree.Value {
	if valid := jsonschema.Accepting(branches, v); len(valid) > 0 {
		branches = valid
	}
	var chosen repaired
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

// try repairs v for one branch. Attempts are remembered, or nested unions would
// take exponential time.
func (r *reading) try(v *jsontree.Value, branch *jsonschema.Node, path []string) repaired {
	if m, ok := r.tried[attempt{v, branch}]; ok {
		return m
	}
	outer := r.notes
	r.notes = notes{}
	m := repaired{value: r.repair(v, branch.Set(), path)}
	m.notes = r.notes
	r.notes = outer
	if !branch.Accepts(m.value) {
		m.value = nil
	}
	if r.tried == nil {
		r.tried = map[attempt]repaired{}
	}
	r.tried[attempt{v, branch}] = m
	return m
}
