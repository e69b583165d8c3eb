package govern

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"sync/atomic"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
)

// Rule raises the risk of some calls, or denies them. It is applied when a call is
// made, and again just before an approved one runs.
type Rule struct {
	// When is a condition in CEL, over tool.name, tool.risk, tool.metadata (also as
	// metadata), principal.id, principal.roles, principal.attributes and args. If it
	// fails on a call, as by reading an argument that is absent, the call is denied.
	When string `json:"when"`
	// Risk is the least risk that such a call has.
	Risk helve.Risk `json:"risk,omitzero"`
	Deny bool       `json:"deny,omitempty"`
	// Reason is told to the model or the approver.
	Reason string `json:"reason,omitempty"`
}

// Check reports why the rule would make [Open] fail, if it would.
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

type policy struct{ current atomic.Pointer[ruleSet] }

type ruleSet struct {
	rules    []Rule
	programs []cel.Program
}

func compile(rules []Rule) (*policy, error) {
	p := new(policy)
	return p, p.set(rules)
}

func (p *policy) set(rules []Rule) error {
	next := &ruleSet{rules: slices.Clone(rules)}
	for i, rule := range rules {
		program, err := rule.compile()
		if err != nil {
			return fmt.Errorf("rule %d: %w", i+1, err)
		}
		next.programs = append(next.programs, program)
	}
	p.current.Store(next)
	return nil
}

// SetRules replaces the rules of this process, or on an error leaves them as they are.
func (g *Governor) SetRules(rules ...Rule) error { return g.policy.set(rules) }

func (g *Governor) rate(def helve.Definition) helve.Risk {
	for _, o := range g.risks {
		if matched, _ := path.Match(o.glob, def.Name); matched {
			def.Risk = o.risk
		}
	}
	return def.Risk.Effective()
}

// verdict is what policy says of one call.
type verdict struct {
	risk   helve.Risk
	reason string // why the risk is raised, or the call refused
	refuse helve.Code
}

func (p *policy) judge(req *helve.Request, call accepted.Call, by helve.Principal) verdict {
	v := verdict{risk: req.Risk()}
	if set := p.current.Load(); len(set.rules) > 0 && !call.Tool.Builtin {
		set.apply(&v, req, call, by)
	}
	if v.refuse == "" && v.risk == helve.R5 {
		v.refuse, v.reason = helve.CodeBlocked, cmp.Or(v.reason, "it is forbidden")
	}
	return v
}

func (p *ruleSet) apply(v *verdict, req *helve.Request, call accepted.Call, by helve.Principal) {
	metadata := native(call.Tool.Metadata)
	variables := map[string]any{
		"tool.name": req.Call().Name, "tool.risk": req.Risk().String(), "tool.metadata": metadata, "metadata": metadata,
		"principal.id": by.ID, "principal.roles": by.Roles, "principal.attributes": by.Attributes,
		"args": native(call.Tree),
	}
	for i, rule := range p.rules {
		out, _, err := p.programs[i].Eval(variables)
		if err == nil && out.Type() != cel.BoolType {
			err = errors.New("it gave neither true nor false")
		}
		reason := cmp.Or(rule.Reason, fmt.Sprintf("rule %d applies to it", i+1))
		switch {
		case err != nil:
			v.refuse, v.reason = helve.CodeDenied, fmt.Sprintf("rule %d could not be applied to it (%.200s)", i+1, req.Scrub(err.Error()))
			return
		case out.Value() == false:
		case rule.Deny:
			v.refuse, v.reason = helve.CodeDenied, reason
			return
		case rule.Risk > v.risk:
			v.risk, v.reason = rule.Risk, reason
		}
	}
}

// native returns JSON as CEL's values. A whole number is an integer however it is
// written, and keeps all its digits.
func native(v *jsontree.Value) any {
	switch {
	case v.Is(jsontree.Number):
		digits, _ := jsontree.Whole(v.Text)
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return n
		}
		if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
			return n
		}
		f, _ := strconv.ParseFloat(v.Text, 64)
		return f
	case v.Is(jsontree.Array):
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = native(item)
		}
		return items
	case v.Is(jsontree.Object):
		members := make(map[string]any, len(v.Members))
		for _, m := range v.Members {
			members[m.Key] = native(m.Value)
		}
		return members
	}
	return v.Any()
}
