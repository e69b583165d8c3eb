package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/cmd/helve/internal/sources"
	"github.com/helve/helve/internal/policy"
	"github.com/helve/helve/lint"
)

func (a *cli) policyCommand() *cobra.Command {
	return group("policy", "Try the rules on cases, or on recorded calls", a.policyTestCommand(), a.policyReplayCommand())
}

// policyConfig reads the configuration without the sections that rules do not depend on,
// whose secrets a test need not have.
func (a *cli) policyConfig() (*config.Config, error) {
	c, err := a.config("database", "key", "key_file", "previous_keys", "oidc", "tls", "approval", "quotas", "search")
	if err == nil && c.Name == "" && a.openAPI == "" {
		return nil, errNoTools
	}
	return c, err
}

func compileRules(c *config.Config) *policy.Policy {
	var rules []policy.Rule
	for _, rule := range c.Rules {
		rules = append(rules, policy.Rule(rule))
	}
	compiled, _ := policy.Compile(rules) // the configuration has checked them
	return compiled
}

// allTools returns the tools of every source, including those that are never listed.
func allTools(set *sources.Set) (tools []helve.Definition) {
	for _, s := range set.Sources {
		for _, tool := range s.Tools {
			tools = append(tools, tool.Definition())
		}
	}
	return tools
}

// lintRules finds the rules that probably do not do what was meant.
func lintRules(c *config.Config, set *sources.Set) (findings []lint.Finding) {
	if len(c.Rules) == 0 {
		return nil
	}
	for _, warning := range compileRules(c).Review(allTools(set)) {
		place := fmt.Sprintf("%s: rule %d", c.Position(fmt.Sprint("/rules/", warning.Rule-1)), warning.Rule)
		findings = append(findings, lint.Finding{Tool: place, Rule: "rule", Message: warning.Message})
	}
	return findings
}

func ruleWarnings(c *config.Config, set *sources.Set) (warnings []string) {
	for _, finding := range lintRules(c, set) {
		warnings = append(warnings, finding.Tool+": "+finding.Message)
	}
	return warnings
}

// decisionKind is what becomes of a call.
type decisionKind string

const (
	allowed       decisionKind = "allow"   // it runs, and no one is asked
	needsApproval decisionKind = "approve" // it waits for people
	denied        decisionKind = "deny"    // a rule denies it, or fails on it
	blocked       decisionKind = "blocked" // it is R5
	hidden        decisionKind = "hidden"  // a rule hides its tool
	invalid       decisionKind = "invalid" // its arguments are refused
)

// decision is what a configuration makes of one call.
type decision struct {
	kind decisionKind
	policy.Verdict
}

func decisionOf(v policy.Verdict) decision {
	switch {
	case v.Refusal == helve.CodeBlocked:
		return decision{blocked, v}
	case v.Refusal != "":
		return decision{denied, v}
	case v.Risk >= helve.R3:
		return decision{needsApproval, v}
	}
	return decision{allowed, v}
}

// String gives the decision as in "approve (R4, approvers leads, not_self)".
func (d decision) String() string {
	if d.kind != allowed && d.kind != needsApproval {
		return string(d.kind)
	}
	details := []string{d.Risk.String()}
	if len(d.Approvers) > 0 {
		groups := strings.Join(slices.Sorted(slices.Values(d.Approvers)), " and ")
		details = append(details, "approvers "+strings.ReplaceAll(groups, ",", " or "))
	}
	if d.NotSelf {
		details = append(details, "not_self")
	}
	return fmt.Sprintf("%s (%s)", d.kind, strings.Join(details, ", "))
}

// cause says which rules made the decision, and why.
func (d decision) cause() string {
	var rules []string
	for _, rule := range d.Rules {
		rules = append(rules, fmt.Sprint("rule ", rule))
	}
	cause := "by no rule"
	if rules != nil {
		cause = "by " + strings.Join(rules, " and ")
	}
	if d.Reason != "" && !strings.HasSuffix(d.Reason, " applies to it") {
		cause += ": " + strings.Join(strings.Fields(d.Reason), " ")
	}
	return cause
}
