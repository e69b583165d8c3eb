package govern

import (
	"context"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/internal/policy"
)

// Rule raises the risk of some calls, says who approves them, denies them or hides their
// tool. It is applied when a call is made, and again just before an approved one runs.
type Rule struct {
	// When is a condition in CEL, over tool.name, tool.risk, tool.metadata (also as
	// metadata), principal.id, principal.roles, principal.attributes and args. If it
	// fails on a call, as by reading an argument that is absent, the call is denied.
	When string `json:"when"`
	// Risk is the least risk that such a call has.
	Risk helve.Risk `json:"risk,omitzero"`
	Deny bool       `json:"deny,omitempty"`
	// Approvers names groups, with commas between them, as they stand in principal.roles.
	// Only their members approve such a call. It does not make a call wait; its risk does.
	Approvers string `json:"approvers,omitempty"`
	// NotSelf keeps the person for whom such a call is made from approving it.
	NotSelf bool `json:"not_self,omitempty"`
	// Hide takes the tool out of the principal's lists, and answers a call as if there were
	// no such tool. Its condition cannot read args.
	Hide bool `json:"hide,omitempty"`
	// Reason is told to the model or the approver.
	Reason string `json:"reason,omitempty"`
}

// Check reports why the rule would make [Open] fail, if it would.
func (r Rule) Check() error { return policy.Rule(r).Check() }

// SetRules replaces the rules of this process, or on an error leaves them as they are.
func (g *Governor) SetRules(rules ...Rule) error {
	var converted []policy.Rule
	for _, rule := range rules {
		converted = append(converted, policy.Rule(rule))
	}
	compiled, err := policy.Compile(converted)
	if err == nil {
		g.policy.Store(compiled)
	}
	return err
}

// rate returns the risk under which a tool is registered.
func (g *Governor) rate(def helve.Definition) helve.Risk {
	for _, o := range g.risks {
		if naming.MatchesGlob(o.glob, def.Name, def.FormerName) {
			def.Risk = o.risk
		}
	}
	return def.Risk.Effective()
}

// forbidden returns the R5 tools.
func (g *Governor) forbidden() []helve.Definition {
	runner := g.runner.Load()
	if runner == nil {
		return nil
	}
	return runner.Forbidden()
}

// hides reports whether a rule hides a tool from the context's principal.
func (g *Governor) hides(ctx context.Context, def helve.Definition) bool {
	rules := g.policy.Load()
	if !rules.HasHideRules() {
		return false
	}
	by, _ := helve.PrincipalFrom(ctx)
	metadata, _ := jsontree.FromAny(def.Metadata) // it was checked when the tool was made
	return rules.Hides(policy.Subject{Tool: def.Name, FormerName: def.FormerName, Risk: def.Risk, Metadata: metadata, Principal: by})
}
