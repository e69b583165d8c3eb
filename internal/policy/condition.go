package policy

import (
	"errors"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"

	"github.com/helve/helve/internal/jsontree"
)

// condition is the compiled When of a rule.
type condition struct {
	text    string
	root    ast.NavigableExpr
	program cel.Program
	// partial gives the program for a call of which parts are unknown. It is slower.
	partial func() (cel.Program, error)
	// operands are the names of the fields that it calculates with, and so cannot take as null.
	operands map[string]bool
}

func newCondition(env *cel.Env, checked *cel.Ast) (*condition, error) {
	program, err := env.Program(checked, cel.CostLimit(ruleCost))
	if err != nil {
		return nil, err
	}
	partial := sync.OnceValues(func() (cel.Program, error) {
		return env.Program(checked, cel.CostLimit(ruleCost), cel.EvalOptions(cel.OptPartialEval))
	})
	root := ast.NavigateAST(checked.NativeRep())
	return &condition{text: checked.Source().Content(), root: root, program: program, partial: partial, operands: operands(root)}, nil
}

// evaluation applies conditions to one subject.
type evaluation struct {
	subject   Subject
	variables map[string]any // made on first use
	// unknown has the parts of the subject whose values are not known.
	unknown []*cel.AttributePatternType
	// undecided says that some condition depended on one of those. It counted as false.
	undecided bool
}

// holdsAsNamed reports whether a condition is true of the subject, under its own name.
//
// To CEL a field that is null is present, so has(args.n) && args.n > 9 fails on it. A
// condition that fails is therefore tried again without the nulls that it calculates with.
// One that has an answer as the call stands, such as args.n == null, keeps that answer.
func (e *evaluation) holdsAsNamed(c *condition) (bool, error) {
	if e.variables == nil {
		e.variables = e.subject.variables()
	}
	holds, err := e.run(c, e.variables)
	if err == nil {
		return holds, nil
	}
	second := e.subject
	second.Arguments = withoutNulls(second.Arguments, c.operands)
	second.Metadata = withoutNulls(second.Metadata, c.operands)
	if second.Arguments == e.subject.Arguments && second.Metadata == e.subject.Metadata {
		return false, err
	}
	holds, secondErr := e.run(c, second.variables())
	if secondErr != nil {
		return false, err
	}
	return holds, nil
}

func (e *evaluation) run(c *condition, variables map[string]any) (_ bool, err error) {
	program := c.program
	var input any = variables
	if len(e.unknown) > 0 {
		if program, err = c.partial(); err != nil {
			return false, err
		}
		if input, err = cel.PartialVars(variables, e.unknown...); err != nil {
			return false, err
		}
	}
	out, _, err := program.Eval(input)
	switch {
	case err != nil:
		return false, err
	case types.IsUnknown(out):
		e.undecided = true
		return false, nil
	case out.Type() != cel.BoolType:
		return false, errors.New("it gave neither true nor false")
	}
	return out.Value() == true, nil
}

// withoutNulls returns v without the members, at any depth, that are null and have one of
// the names. It returns v itself if there are none.
func withoutNulls(v *jsontree.Value, names map[string]bool) *jsontree.Value {
	if !v.Is(jsontree.Object) && !v.Is(jsontree.Array) {
		return v
	}
	out := &jsontree.Value{Kind: v.Kind}
	changed := false
	for _, item := range v.Items {
		kept := withoutNulls(item, names)
		changed = changed || kept != item
		out.Items = append(out.Items, kept)
	}
	for _, m := range v.Members {
		if m.Value.Is(jsontree.Null) && names[m.Key] {
			changed = true
			continue
		}
		kept := withoutNulls(m.Value, names)
		changed = changed || kept != m.Value
		out.Members = append(out.Members, jsontree.Member{Key: m.Key, Value: kept})
	}
	if !changed {
		return v
	}
	return out
}
