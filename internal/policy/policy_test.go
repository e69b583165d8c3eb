package policy

import (
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func denying(when string) *Policy { return expect.Must(Compile([]Rule{{When: when, Deny: true}})) }

func callWith(arguments string) Subject {
	return Subject{Tool: "pay", Risk: helve.R2, Metadata: jsontree.NewObject(), Arguments: jsontree.MustParse(arguments)}
}

func TestAGuardHoldsOffNullAndDeliberateDenialsStay(t *testing.T) {
	for _, c := range []struct {
		when, arguments string
		denied          bool
	}{
		{`has(args.n) && args.n > 9`, `{"n":null}`, false},
		{`has(args.n) && args.n > 9`, `{"n":10}`, true},
		{`"n" in args && args["n"] > 9`, `{"n":null}`, false},
		{`args.?n.orValue(0) > 9`, `{"n":null}`, false},
		{`has(args.o) && args.o.n > 9`, `{"o":null}`, false},
		{`args.items.exists(i, has(i.n) && i.n > 9)`, `{"items":[{"n":null},{"n":1}]}`, false},
		{`args.items.exists(i, has(i.n) && i.n > 9)`, `{"items":[{"n":null},{"n":10}]}`, true},
		{`args.n > 9`, `{"n":null}`, true},
		{`args.n == null`, `{"n":null}`, true},
		{`has(args.n)`, `{"n":null}`, true},
		{`has(args.n) && args.n != 5`, `{"n":null}`, true},
		{`has(args.n) && (args.n > 9 || args.n == null)`, `{"n":null}`, true},
		{`!has(args.n) || args.n < 1`, `{"n":null}`, true},
		{`!(has(args.n) && args.n > 9) && has(args.owner)`, `{"n":null,"owner":null}`, true},
	} {
		if got := denying(c.when).Decide(callWith(c.arguments)); (got.Refusal != "") != c.denied {
			t.Errorf("%s on %s: got %+v", c.when, c.arguments, got)
		}
	}
}

func TestAReplayIsUndecidedOnlyByWhatARuleNeeds(t *testing.T) {
	const recorded = `{"n":1,"user":{"name":"ann","password":"[secret]"},"keys":["[secret]"]}`
	for when, undecided := range map[string]bool{
		`args.user.password == "x"`:                        true,
		`args.user.?password.orValue("") == "x"`:           true,
		`args.user.exists(k, args.user[k] == "x")`:         true,
		`"x" in args.keys`:                                 true,
		`"ops" in principal.roles`:                         true,
		`principal.attributes.team == "x"`:                 true,
		`args.user.name == "ann"`:                          false,
		`args.n == 2 && args.user.password == "x"`:         false,
		`tool.name == "other" && "ops" in principal.roles`: false,
	} {
		if got := denying(when).Replay(callWith(recorded), false); got.Undecided != undecided {
			t.Errorf("%s: got %+v", when, got)
		}
	}
	cut := Subject{Tool: "pay", Risk: helve.R2}
	expect.Equal(t, denying(`has(args.n)`).Replay(cut, true).Undecided, true)
	expect.Equal(t, denying(`tool.name == "pay"`).Replay(cut, true).Refusal, helve.CodeDenied)
}

func TestReviewFindsSlipsAndNothingElse(t *testing.T) {
	tools := []helve.Definition{
		{Name: "admin_pay", Risk: helve.R3, Metadata: helve.Metadata{"source": "payments"}, InputSchema: []byte(`{"type":"object",
			"properties":{"amount":{},"to":{"$ref":"#/$defs/to"},"extra":{"type":"object"}},
			"$defs":{"to":{"anyOf":[{"properties":{"iban":{}}},{"properties":{"card":{}}}]}}}`)},
		{Name: "look", Risk: helve.R1, Metadata: helve.Metadata{"source": "crm"}, InputSchema: []byte(`{"type":"object","properties":{"id":{}}}`)},
	}
	for _, c := range []struct {
		rule Rule
		want string
	}{
		{Rule{When: `metadata.source == "payments"`, Approvers: "leads", NotSelf: true}, ""},
		{Rule{When: `!("ops" in principal.roles) && tool.name.startsWith("admin_")`, Hide: true}, ""},
		{Rule{When: `tool.name.startsWith("future_")`, Hide: true}, ""},
		{Rule{When: `has(args.id) || args.to.card == "" || args.extra.any == 1`, Risk: helve.R3}, ""},
		{Rule{When: `tool.name == "admin_pay"`, Risk: helve.R3}, ""},
		{Rule{When: `tool.name == "admin_pya" && args.amount > 1`, Deny: true}, `there is no tool named "admin_pya"; did you mean "admin_pay"?`},
		{Rule{When: `tool.name in ["look", "zzz"]`, Deny: true}, `there is no tool named "zzz"`},
		{Rule{When: `tool.name.startsWith("admni_")`, Hide: true}, `no tool's name starts with "admni_"; did you mean "admin_"?`},
		{Rule{When: `has(args.amuont) && args.amuont.x > 1`, Deny: true}, `no tool that it applies to has the argument "amuont"; did you mean "amount"?`},
		{Rule{When: `tool.name == "look" && "amount" in args`, Deny: true}, `no tool that it applies to has the argument "amount"`},
		{Rule{When: `args.to["ibna"] == ""`, Deny: true}, `no tool that it applies to has the argument "to.ibna"; did you mean "iban"?`},
		{Rule{When: `metadata.source == "payments" && args.amount < 5`, Risk: helve.R2},
			"it has no effect: a rule cannot lower a risk, and admin_pay is R3 already. To make it R2, set its risk under tools"},
	} {
		var got []string
		for _, warning := range expect.Must(Compile([]Rule{c.rule})).Review(tools) {
			got = append(got, warning.Message)
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s: got %q", c.rule.When, got)
		}
	}
}
