// Package policy applies rules, written in CEL, to calls. A rule can raise the risk of a
// call, say who approves it, deny it or hide its tool. It can never lower a risk.
package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
)

// Policy is a list of compiled rules. It is safe for concurrent use.
type Policy struct {
	rules      []Rule
	conditions []*condition
}

// Compile compiles rules, or names the first that is faulty.
func Compile(rules []Rule) (*Policy, error) {
	p := &Policy{rules: rules}
	for i, rule := range rules {
		compiled, err := rule.compile()
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		p.conditions = append(p.conditions, compiled)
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
	// Approvers has the groups of each rule that names some, sorted and joined by commas.
	Approvers []string
	NotSelf   bool
	// Rules has the numbers, from 1, of the rule that denies the call, or else of all that apply.
	Rules []int
}

// Subject is what rules can read of a call.
type Subject struct {
	Tool string
	// FormerName is "" unless the tool has one.
	FormerName string
	Risk       helve.Risk
	Metadata   *jsontree.Value
	// Arguments is nil for a tool in a list.
	Arguments *jsontree.Value
	Principal helve.Principal
	// Scrub, if set, takes the call's secrets out of a rule's error.
	Scrub func(string) string
}

// Judge returns the verdict on a call that is made for someone.
func (p *Policy) Judge(req *helve.Request, call accepted.Call, by helve.Principal) Verdict {
	if call.Tool.Builtin {
		return Verdict{Risk: req.Risk()}
	}
	args := call.Tree
	if len(p.rules) > 0 && call.Tool.WithDefaults != nil {
		args = call.Tool.WithDefaults(args)
	}
	return p.Decide(Subject{
		Tool:       req.Call().Name,
		FormerName: call.Tool.FormerName,
		Risk:       req.Risk(),
		Metadata:   call.Tool.Metadata,
		Arguments:  args,
		Principal:  by,
		Scrub:      req.Scrub,
	})
}

// Decide is Judge for a call that need not have been made.
func (p *Policy) Decide(s Subject) Verdict {
	v := Verdict{Risk: s.Risk}
	if len(p.rules) > 0 {
		v = p.apply(&evaluation{subject: s})
	}
	return v.blockedIfForbidden()
}

func (v Verdict) blockedIfForbidden() Verdict {
	if v.Refusal == "" && v.Risk == helve.R5 {
		v.Refusal = helve.CodeBlocked
		v.Reason = cmp.Or(v.Reason, "it is forbidden")
	}
	return v
}

// HasHideRules reports whether Hides can ever be true.
func (p *Policy) HasHideRules() bool {
	return slices.ContainsFunc(p.rules, func(r Rule) bool { return r.Hide })
}

// Hides reports whether a tool is hidden from a principal. A rule that fails hides it.
func (p *Policy) Hides(s Subject) bool { return p.HiddenBy(s) != 0 }

// HiddenBy returns the number, from 1, of the first rule that hides a tool, or 0.
func (p *Policy) HiddenBy(s Subject) int { return p.hiddenBy(&evaluation{subject: s}) }

func (p *Policy) hiddenBy(e *evaluation) int {
	for i, rule := range p.rules {
		if !rule.Hide {
			continue
		}
		applies, err := e.holds(p.conditions[i])
		if applies || err != nil {
			return i + 1
		}
	}
	return 0
}

func (s Subject) variables() map[string]any {
	// CEL calls a function when a rule first needs its value, which many rules never do.
	metadata := func() any { return native(s.Metadata) }
	return map[string]any{
		"tool.name":            s.Tool,
		"tool.risk":            s.Risk.String(),
		"tool.metadata":        metadata,
		"metadata":             metadata,
		"principal.id":         s.Principal.ID,
		"principal.roles":      s.Principal.Roles,
		"principal.attributes": s.Principal.Attributes,
		"args":                 sync.OnceValue(func() any { return native(s.Arguments) }),
	}
}

func (p *Policy) apply(e *evaluation) Verdict {
	s := e.subject
	v := Verdict{Risk: s.Risk}
	for i, rule := range p.rules {
		applies, err := e.holds(p.conditions[i])
		if err != nil {
			cause := err.Error()
			if s.Scrub != nil {
				cause = s.Scrub(cause)
			}
			reason := fmt.Sprintf("rule %d could not be applied to it (%.200s)", i+1, cause)
			return Verdict{Risk: v.Risk, Refusal: helve.CodeDenied, Reason: reason, Rules: []int{i + 1}}
		}
		if !applies {
			continue
		}
		reason := cmp.Or(rule.Reason, fmt.Sprintf("rule %d applies to it", i+1))
		if rule.Deny || rule.Hide {
			return Verdict{Risk: v.Risk, Refusal: helve.CodeDenied, Reason: reason, Rules: []int{i + 1}}
		}
		if rule.Risk > v.Risk {
			v.Risk = rule.Risk
			v.Reason = reason
		}
		v.require(rule)
		v.Rules = append(v.Rules, i+1)
	}
	return v
}

// require adds what a rule says about who approves.
func (v *Verdict) require(rule Rule) {
	v.NotSelf = v.NotSelf || rule.NotSelf
	groups := strings.Join(Groups(rule.Approvers), ",")
	if groups != "" && !slices.Contains(v.Approvers, groups) {
		v.Approvers = append(v.Approvers, groups)
	}
}
