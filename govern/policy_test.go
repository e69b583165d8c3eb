package govern_test

import (
	"fmt"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestFaultySettingsStopStartUp(t *testing.T) {
	rule := func(r govern.Rule) govern.Option { return govern.WithRules(govern.Rule{When: "true", Deny: true}, r) }
	each(t, func(t *testing.T, database string) {
		for _, c := range []struct {
			option govern.Option
			want   string
		}{
			{rule(govern.Rule{When: "args.n >", Deny: true}), "rule 2: ERROR"},
			{rule(govern.Rule{When: `tool.nmae == "pay"`, Deny: true}), "undeclared reference"},
			{rule(govern.Rule{When: "tool.name", Deny: true}), "not true or false"},
			{rule(govern.Rule{When: `tool.name.matches("(")`, Deny: true}), "invalid matches argument"},
			{rule(govern.Rule{When: "true"}), "either a risk or deny"},
			{rule(govern.Rule{When: "true", Deny: true, Risk: helve.R3}), "either a risk or deny"},
			{govern.WithRisk("[", helve.R3), "valid glob"},
			{govern.WithRisk("pay", helve.Unrated), "R0 to R5"},
			{govern.WithExpiry(0), "positive"},
			{govern.WithLogger(nil), "nil"},
			{govern.WithWebhook("example.com", webhookSecret), "https://"},
			{govern.WithWebhook("https://example.com", "whsec_c2hvcnQ="), "24 bytes"},
			{govern.WithKey([]byte("short")), "at least 32"},
		} {
			_, err := govern.Open(t.Context(), database, govern.WithKey(testKey), c.option)
			expect.Error(t, err, c.want)
		}
	})
}

func TestRulesRaiseTheRiskOrDeny(t *testing.T) {
	cases := []struct {
		name      string
		rule      govern.Rule
		risk      helve.Risk
		metadata  helve.Metadata
		arguments string
		code      helve.Code
		text      string
	}{
		{"raises a read", govern.Rule{When: "args.amount > 100", Risk: helve.R3}, helve.R1, nil, `{"amount":100.5}`, helve.CodePending, "a person's approval"},
		{"does not apply", govern.Rule{When: "args.amount > 100", Risk: helve.R3}, helve.R2, nil, `{"amount":1e2}`, "", "kg"},
		{"sees repairs and defaults", govern.Rule{When: `args.n == 7 && args.unit == "kg"`, Risk: helve.R4}, helve.R2, nil, `{"n":"7"}`, helve.CodePending, "two people"},
		{"sees every digit", govern.Rule{When: "args.n == 9007199254740992", Deny: true}, helve.R2, nil, `{"n":9007199254740993}`, "", "9007199254740993"},
		{"never lowers", govern.Rule{When: "true", Risk: helve.R1}, helve.R3, nil, `{}`, helve.CodePending, "a person's approval"},
		{"forbids", govern.Rule{When: `tool.risk == "R2"`, Risk: helve.R5}, helve.R2, nil, `{}`, helve.CodeBlocked, "did not run"},
		{"gives its reason", govern.Rule{When: `principal.attributes.team == "sales" && !("boss" in principal.roles)`, Deny: true, Reason: "not for sales"}, helve.R1, nil, `{}`, helve.CodeDenied, "not for sales"},
		{"sees metadata", govern.Rule{When: `"money" in metadata.tags && tool.metadata.cap < args.n`, Deny: true}, helve.R2, helve.Metadata{"tags": []string{"money"}, "cap": 5}, `{"n":6}`, helve.CodeDenied, "applies to it"},
		{"can ask of a tool with no metadata", govern.Rule{When: `has(metadata.cap) || "cap" in tool.metadata`, Deny: true}, helve.R2, nil, `{}`, "", "kg"},
		{"fails on an absent argument", govern.Rule{When: "args.amount > 100", Risk: helve.R3}, helve.R1, nil, `{}`, helve.CodeDenied, "could not be applied"},
		{"fails to give a truth", govern.Rule{When: "args.n", Risk: helve.R3}, helve.R2, nil, `{"n":1}`, helve.CodeDenied, "neither true nor false"},
	}
	var rules []govern.Rule
	for i, c := range cases {
		c.rule.When = fmt.Sprintf(`tool.name == "t%d" ? (%s) : false`, i, c.rule.When)
		rules = append(rules, c.rule)
	}
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, govern.WithRules(rules...))
		for i, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				name, before := fmt.Sprint("t", i), len(r.ran())
				r.set(helve.Definition{Name: name, Risk: c.risk, Metadata: c.metadata}, nil)
				fails(t, r.call(name, c.arguments), c.code, c.text)
				expect.Equal(t, len(r.ran()) > before, c.code == "")
			})
		}
	})
}

func TestOverridesReplaceAToolsOwnRisk(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, govern.WithRisk("p*", helve.R5), govern.WithRisk("pay", helve.R2), govern.WithRisk("look", helve.R3), govern.WithRisk("get_*", helve.R5))
		r.set(helve.Definition{Name: "peek", Risk: helve.R1}, nil)
		r.set(helve.Definition{Name: "unrated"}, nil)
		fails(t, r.call("pay", `{}`), "")
		fails(t, r.call("peek", `{}`), helve.CodeBlocked)
		expect.Equal(t, r.op(r.ask("unrated", `{}`)).Risk, helve.R3)
		expect.Contains(t, r.outcome(r.ask("look", `{}`)), `"state":"pending"`)
		expect.Equal(t, len(r.ran()), 1)
	})
}

func TestPolicyIsCheckedAgainBeforeARun(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		before := open(t, database, byHand)
		denied, raised, forbidden := before.ask("pay", `{"n":1}`), before.ask("pay", `{"n":2}`), before.ask("wipe", `{"n":3}`)
		r := open(t, database, byHand, govern.WithRisk("wipe", helve.R5),
			govern.WithRules(govern.Rule{When: "args.n == 1", Deny: true, Reason: "frozen"}, govern.Rule{When: "args.n == 2", Risk: helve.R4}))

		expect.Equal(t, r.pass(denied).State, govern.Denied)
		expect.Contains(t, r.outcome(denied), "frozen")
		expect.Must(r.Approve(r.ctx, forbidden, carol))
		expect.Equal(t, r.pass(forbidden).State, govern.Denied)
		op := r.pass(raised)
		expect.Equal(t, []any{op.State, op.Risk, op.Missing(), len(r.ran())}, []any{govern.Pending, helve.R4, 1, 0})
		expect.Must(r.Approve(r.ctx, raised, carol))
		expect.Equal(t, r.wait(raised).State, govern.Succeeded)
	})
}
