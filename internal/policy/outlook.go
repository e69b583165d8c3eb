package policy

import (
	"cel.dev/cel-go/cel"

	"github.com/helve/helve"
)

// Outlook is what the rules say of a tool, before there is a call.
type Outlook struct {
	// Risk is the least that any call has, and Most the highest that a rule can give one.
	Risk, Most helve.Risk
	// IsDenied says that no call runs, and MayBeDenied that some do not.
	IsDenied, MayBeDenied bool
	Rules                 []Match
}

// Match is a rule that can apply to a tool's calls.
type Match struct {
	Rule
	// Number counts from 1.
	Number int
	// Always says that it applies whatever the arguments are, and whoever calls.
	Always bool
	// Fault is set if the condition fails on every call, and so denies it.
	Fault string
}

// All returns every rule, with its number.
func (p *Policy) All() (all []Match) {
	for i, rule := range p.rules {
		all = append(all, Match{Rule: rule, Number: i + 1})
	}
	return all
}

// OutlookFor returns what the rules say of a tool.
func (p *Policy) OutlookFor(def helve.Definition) Outlook {
	o := Outlook{Risk: def.Risk.Effective(), Most: def.Risk.Effective()}
	if def.Builtin {
		return o
	}
	tool := SubjectOf(def)
	for i, rule := range p.rules {
		e := anyCallTo(tool)
		holds, err := e.holds(p.conditions[i])
		switch {
		case err != nil:
			o.add(Match{Rule: rule, Number: i + 1, Always: true, Fault: err.Error()})
		case holds || e.undecided:
			o.add(Match{Rule: rule, Number: i + 1, Always: holds})
		}
	}
	return o
}

func (o *Outlook) add(m Match) {
	o.Rules = append(o.Rules, m)
	denies := m.Deny || m.Hide || m.Risk == helve.R5 || m.Fault != ""
	switch {
	case denies && m.Always:
		o.IsDenied = true
	case denies:
		o.MayBeDenied = true
	case m.Always:
		o.Risk = max(o.Risk, m.Risk)
		o.Most = max(o.Most, m.Risk)
	default:
		o.Most = max(o.Most, m.Risk)
	}
}

// anyCallTo returns an evaluation that knows the tool, and neither the arguments nor the caller.
func anyCallTo(tool Subject) *evaluation {
	e := &evaluation{subject: tool}
	for _, name := range []string{"args", "principal.id", "principal.roles", "principal.attributes"} {
		e.unknown = append(e.unknown, cel.AttributePattern(name))
	}
	return e
}
