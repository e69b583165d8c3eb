// Package policy applies rules, written in CEL, to calls. A rule can raise the risk of a
// call or deny it, and can never lower a risk.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"cel.dev/cel-go/cel"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
)

// Policy is a list of compiled rules. It is safe for concurrent use.
type Policy struct {
	rules    []Rule
	programs []cel.Program
}

// Compile compiles rules, or names the first that is faulty.
func Compile(rules []Rule) (*Policy, error) {
	p := &Policy{rules: rules}
	for i, rule := range rules {
		program, err := rule.compile()
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		p.programs = append(p.programs, program)
	}
	return p, nil
}

// Verdict is what a policy says of one call.
type Verdict struct {
	Risk helve.Risk
	// Refusal is empty unless the call must not run.
	Refusal helve.Code
	// Reason says why the risk is raised, or the call refused.
	Reason string
}

// Judge returns the verdict on a call that is made for someone.
func (p *Policy) Judge(req *helve.Request, call accepted.Call, by helve.Principal) Verdict {
	v := Verdict{Risk: req.Risk()}
	if len(p.rules) > 0 && !call.Tool.Builtin {
		v = p.apply(req, variables(req, call, by))
	}
	if v.Refusal == "" && v.Risk == helve.R5 {
		v.Refusal = helve.CodeBlocked
		v.Reason = cmp.Or(v.Reason, "it is forbidden")
	}
	return v
}

func variables(req *helve.Request, call accepted.Call, by helve.Principal) map[string]any {
	// CEL calls a function when a rule first needs its value, which many rules never do.
	metadata := func() any { return native(call.Tool.Metadata) }
	return map[string]any{
		"tool.name":            req.Call().Name,
		"tool.risk":            req.Risk().String(),
		"tool.metadata":        metadata,
		"metadata":             metadata,
		"principal.id":         by.ID,
		"principal.roles":      by.Roles,
		"principal.attributes": by.Attributes,
		"args":                 sync.OnceValue(func() any { return native(call.Tree) }),
	}
}

func (p *Policy) apply(req *helve.Request, variables map[string]any) Verdict {
	v := Verdict{Risk: req.Risk()}
	for i, rule := range p.rules {
		out, _, err := p.programs[i].Eval(variables)
		if err == nil && out.Type() != cel.BoolType {
			err = errors.New("it gave neither true nor false")
		}
		if err != nil {
			reason := fmt.Sprintf("rule %d could not be applied to it (%.200s)", i+1, req.Scrub(err.Error()))
			return Verdict{Risk: v.Risk, Refusal: helve.CodeDenied, Reason: reason}
		}
		if out.Value() == false {
			continue
		}
		reason := cmp.Or(rule.Reason, fmt.Sprintf("rule %d applies to it", i+1))
		if rule.Deny {
			return Verdict{Risk: v.Risk, Refusal: helve.CodeDenied, Reason: reason}
		}
		if rule.Risk > v.Risk {
			v = Verdict{Risk: rule.Risk, Reason: reason}
		}
	}
	return v
}
