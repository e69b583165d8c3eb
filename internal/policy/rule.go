package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"

	"github.com/helve/helve"
)

// Rule is govern.Rule, which describes the fields.
type Rule struct {
	When      string
	Risk      helve.Risk
	Deny      bool
	Approvers string
	NotSelf   bool
	Hide      bool
	Reason    string
}

// Check reports why the rule does not compile, if it does not.
func (r Rule) Check() error {
	_, err := r.compile()
	return err
}

// checkEffect reports a rule that does nothing, or things that do not go together.
func (r Rule) checkEffect() error {
	asks := r.Risk != helve.Unrated || r.Approvers != "" || r.NotSelf
	switch {
	case r.Risk > helve.R5, !asks && !r.Deny && !r.Hide, asks && r.Deny:
		return errors.New("a rule needs either a risk or deny, or else approvers, not_self or hide")
	case r.Hide && (asks || r.Deny):
		return errors.New("a rule that hides can do nothing else")
	case r.Approvers != "" && slices.Contains(Groups(r.Approvers), ""):
		return errors.New("approvers must be the names of groups, with commas between them")
	case slices.Contains(Groups(r.Approvers), "agent"):
		return errors.New("approvers cannot name agent, since an agent never approves")
	}
	return nil
}

// Groups returns the groups of a rule's Approvers, sorted.
func Groups(approvers string) (groups []string) {
	for group := range strings.SplitSeq(approvers, ",") {
		groups = append(groups, strings.TrimSpace(group))
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// ruleCost bounds the work of one rule on one call.
const ruleCost = 1_000_000

func (r Rule) compile() (*condition, error) {
	if err := r.checkEffect(); err != nil {
		return nil, err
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
	for _, reference := range ast.NativeRep().ReferenceMap() {
		if r.Hide && reference.Name == "args" {
			return nil, errors.New("a rule that hides cannot read args, since a list of tools has none; use deny")
		}
	}
	if t := ast.OutputType(); !t.IsExactType(cel.BoolType) && !t.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("the condition gives a %s, not true or false", t)
	}
	return newCondition(env, ast)
}
