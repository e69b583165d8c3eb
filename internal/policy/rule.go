package policy

import (
	"errors"
	"fmt"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"

	"github.com/helve/helve"
)

// Rule is govern.Rule, which describes the fields.
type Rule struct {
	When   string
	Risk   helve.Risk
	Deny   bool
	Reason string
}

// Check reports why the rule does not compile, if it does not.
func (r Rule) Check() error {
	_, err := r.compile()
	return err
}

// ruleCost bounds the work of one rule on one call.
const ruleCost = 1_000_000

func (r Rule) compile() (cel.Program, error) {
	if r.Deny == (r.Risk != helve.Unrated) || r.Risk > helve.R5 {
		return nil, errors.New("a rule needs either a risk or deny")
	}
	// Each field is a variable of its own, so that a misspelt one does not compile.
	object := cel.MapType(cel.StringType, cel.DynType)
	env, err := cel.NewEnv(ext.Strings(), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.ASTValidators(cel.ValidateRegexLiterals()),
		cel.Variable("tool.name", cel.StringType), cel.Variable("tool.risk", cel.StringType),
		cel.Variable("tool.metadata", object), cel.Variable("metadata", object), cel.Variable("args", object),
		cel.Variable("principal.id", cel.StringType), cel.Variable("principal.roles", cel.ListType(cel.StringType)),
		cel.Variable("principal.attributes", cel.MapType(cel.StringType, cel.StringType)))
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(r.When)
	if err := issues.Err(); err != nil {
		return nil, err
	}
	if t := ast.OutputType(); !t.IsExactType(cel.BoolType) && !t.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("the condition gives a %s, not true or false", t)
	}
	return env.Program(ast, cel.CostLimit(ruleCost))
}
