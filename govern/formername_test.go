package govern_test

import (
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestOperationsAndGrantsOutliveARenaming(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, govern.WithRisk("jot", helve.R4))
		waiting := r.ask("pay", `{"text":"waiting"}`)
		r.grant(ann, time.Hour, 1)

		r.reg.Remove("pay", "jot")
		r.set(helve.Definition{Name: "send_money", FormerName: "pay", Risk: helve.R3}, nil)
		r.set(helve.Definition{Name: "note", FormerName: "jot", Risk: helve.R2}, nil)
		expect.Equal(t, r.ask("send_money", `{"text":"waiting"}`), waiting)
		expect.Equal(t, r.pass(waiting).State, govern.Succeeded)
		fails(t, r.call("send_money", `{"text":"granted"}`), "")
		expect.Equal(t, r.op(r.ask("note", `{}`)).Risk, helve.R4)

		expect.OK(t, r.SetRules(govern.Rule{When: `tool.name == "pay"`, Hide: true}))
		_, isShown := r.reg.Lookup(r.ctx, "send_money")
		expect.Equal(t, isShown, false)
	})
}
