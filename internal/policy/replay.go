package policy

import (
	"slices"

	"cel.dev/cel-go/cel"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// Replayed is what a policy says of a call that is known only from its record.
type Replayed struct {
	Verdict
	// Hidden says that the rule which denies the call hides its tool.
	Hidden bool
	// Undecided says that the verdict depends on something unknown, and means nothing.
	Undecided bool
}

// Replay judges a recorded call. Its masked arguments count as unknown, as do all of them
// if Arguments is nil. So do the principal's roles and attributes, unless knowsPrincipal.
func (p *Policy) Replay(s Subject, knowsPrincipal bool) Replayed {
	e := &evaluation{subject: s, unknown: maskedArguments(s.Arguments, nil)}
	if s.Arguments == nil {
		e.unknown = append(e.unknown, cel.AttributePattern("args"))
	}
	if !knowsPrincipal {
		e.unknown = append(e.unknown, cel.AttributePattern("principal.roles"), cel.AttributePattern("principal.attributes"))
	}
	if rule := p.hiddenBy(e); rule != 0 {
		return Replayed{Verdict: Verdict{Risk: s.Risk, Refusal: helve.CodeDenied, Rules: []int{rule}}, Hidden: true}
	}
	v := Verdict{Risk: s.Risk}
	if s.Risk < helve.R5 { // a call to a forbidden tool never reaches the rules
		v = p.apply(e)
	}
	// Once one rule denies a call, no other can let it run.
	return Replayed{Verdict: v.blockedIfForbidden(), Undecided: e.undecided && v.Refusal == ""}
}

// maskedArguments returns a pattern for each secret in v, which is at a path in args.
// A list with a secret in it is unknown as a whole.
func maskedArguments(v *jsontree.Value, path []string) (patterns []*cel.AttributePatternType) {
	if v == nil {
		return nil
	}
	if v.Is(jsontree.Object) {
		for _, m := range v.Members {
			patterns = append(patterns, maskedArguments(m.Value, append(slices.Clip(path), m.Key))...)
		}
		return patterns
	}
	isMasked := false
	v.Walk(func(inner *jsontree.Value) { isMasked = isMasked || inner.Str() == secret.Masked })
	if !isMasked {
		return nil
	}
	pattern := cel.AttributePattern("args")
	for _, name := range path {
		pattern = pattern.QualString(name)
	}
	return append(patterns, pattern)
}
