package govern_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestWhatIsShownRunsAfterARestartAsItsPrincipal(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		first := open(t, database, govern.WithLink(func(id string) string { return "https://example.com/" + id }))
		result := first.call("pay", `{"n":"7","text":"<é\u0000\u2028>",}`)
		id := result.Operation
		fails(t, result, helve.CodePending, "operation "+id, "https://example.com/"+id, "get_operation_outcome")
		expect.OK(t, first.Close())

		r := open(t, database)
		shown := r.op(id).Arguments
		expect.JSON(t, shown, `{"n":7,"text":"<é\u0000\u2028>","unit":"kg"}`)
		expect.Must(r.Approve(r.ctx, id, carol))
		expect.Equal(t, r.wait(id).State, govern.Succeeded)
		expect.Equal(t, append(first.ran(), r.ran()...), []run{{"pay", "ann", string(shown), id}})
		expect.JSON(t, r.outcome(id), fmt.Sprintf(`{"id":%q,"tool":"pay","state":"succeeded","result":%s}`, id, shown))
	})
}

func TestWhoMustApprove(t *testing.T) {
	type people = []helve.Principal
	agent := func(p helve.Principal) helve.Principal {
		p.Roles = append([]string{govern.RoleAgent}, p.Roles...)
		return p
	}
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		for i, c := range []struct {
			name, tool      string
			people, refused people
			want            govern.State
		}{
			{"R3 by the user", "pay", people{ann}, nil, govern.Approved},
			{"R3 by an approver", "pay", people{carol}, nil, govern.Approved},
			{"not by an agent, a stranger or nobody", "pay", nil, people{agent(ann), agent(dave), bob, {Roles: carol.Roles}}, govern.Pending},
			{"R4 by the user and an approver", "wipe", people{ann, carol}, nil, govern.Approved},
			{"R4 by two approvers", "wipe", people{carol, dave}, nil, govern.Approved},
			{"R4 not by one person twice", "wipe", people{ann, {ID: "ann", Roles: carol.Roles}}, people{bob}, govern.Pending},
		} {
			t.Run(c.name, func(t *testing.T) {
				id := r.ask(c.tool, fmt.Sprintf(`{"n":%d}`, i))
				for _, by := range c.people {
					expect.OK(t, errOf(r.Approve(r.ctx, id, by)))
				}
				for _, by := range c.refused {
					op, err := r.Approve(r.ctx, id, by)
					expect.Equal(t, []any{op, err}, []any{govern.Operation{}, govern.ErrForbidden})
				}
				expect.Equal(t, r.op(id).State, c.want)
				expect.Equal(t, len(r.trail(govern.RecordFilter{Operation: id, Outcome: "refused"})), len(c.refused))
			})
		}
		expect.Equal(t, errOf(r.Approve(r.ctx, "op_\x00never", dave)), govern.ErrNotFound)
	})
}

func TestAWriteNeedsAPrincipalAndALiveCaller(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database)
		fails(t, r.reg.Call(r.ctx, helve.Call{Name: "jot"}), helve.CodeDenied, "no valid principal")
		fails(t, r.send(helve.Principal{ID: "ann\x00"}, helve.Call{Name: "jot"}), helve.CodeDenied, "no valid principal")
		fails(t, r.send(ann, helve.Call{Name: "jot", Conversation: "\xff"}), helve.CodeDenied, "conversation")
		ended, cancel := context.WithCancel(helve.WithPrincipal(r.ctx, ann))
		cancel()
		fails(t, r.reg.Call(ended, helve.Call{Name: "jot"}), helve.CodeCanceled)
		expect.Equal(t, r.ran(), nil)
	})
}

func TestACallDoesNotRunOnceItsToolHasChanged(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database)
		for name, c := range map[string]struct {
			def  helve.Definition
			want govern.State
		}{
			"contract": {helve.Definition{InputSchema: []byte(strings.Replace(schema, "40", "41", 1))}, govern.Denied},
			"target":   {helve.Definition{Target: "https://example.com"}, govern.Denied},
			"wording":  {helve.Definition{Description: "Pays."}, govern.Succeeded},
		} {
			r.set(helve.Definition{Name: name}, nil)
			id := r.ask(name, `{}`)
			c.def.Name = name
			r.set(c.def, nil)
			expect.Equal(t, r.pass(id).State, c.want)
			expect.Equal(t, strings.Contains(r.outcome(id), "has changed"), c.want == govern.Denied)
		}
		expect.Equal(t, len(r.ran()), 1)
	})
}

func TestAnOldApprovalWaitsForItsToolAtStartUp(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		before := open(t, database, byHand)
		late, gone := before.ask("pay", `{"n":1}`), before.ask("pay", `{"n":2}`)
		r := bare(t, database, byHand)
		for _, id := range []string{late, gone} {
			expect.Must(r.Approve(r.ctx, id, ann))
			expect.Equal(t, r.step(id).State, govern.Approved)
		}
		expect.OK(t, r.Miss(r.ctx, gone, govern.MaxMisses-1))
		expect.Equal(t, []govern.State{r.step(gone).State, r.step(gone).State}, []govern.State{govern.Approved, govern.Denied})
		r.set(helve.Definition{Name: "pay"}, nil)
		expect.Equal(t, r.step(late).State, govern.Succeeded)
	})
}

func TestACallCanWaitForItsDecision(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, other := open(t, database, govern.WithWait(patience)), open(t, database, byHand, govern.WithWait(time.Millisecond))
		answer := func(arguments string, decide func(id string)) helve.Result {
			answered := make(chan helve.Result)
			go func() { answered <- r.call("pay", arguments) }()
			var waiting []govern.Operation
			eventually(t, "the call was stored", func() bool {
				waiting = expect.Must(r.Operations(r.ctx, govern.OperationFilter{States: []govern.State{govern.Pending}}))
				return len(waiting) > 0
			})
			decide(waiting[0].ID)
			return receive(t, answered)
		}
		expect.JSON(t, answer(`{"n":1}`, func(id string) { expect.Must(other.Approve(r.ctx, id, carol)) }).JSON(), `{"n":1,"unit":"kg"}`)
		fails(t, answer(`{"n":2}`, func(id string) { expect.Must(r.Deny(r.ctx, id, carol, "too dear")) }), helve.CodeDenied, "carol: too dear")
		fails(t, other.call("pay", `{"n":3}`), helve.CodePending)
	})
}

func TestTheOutcomeToolIsNeverHiddenAndServesItsOwnPrincipal(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, govern.WithRules(govern.Rule{When: `tool.name != "pay"`, Deny: true}))
		id := r.ask("pay", `{}`)
		view := expect.Must(helve.Prefix(expect.Must(helve.Select(r.reg, "name=none")), "app_"))
		fetch := func(by helve.Principal, id string, wait int) string {
			arguments := fmt.Appendf(nil, `{"id":%q,"wait_seconds":%d}`, id, wait)
			return view.Call(helve.WithPrincipal(r.ctx, by), helve.Call{Name: "get_operation_outcome", Arguments: arguments}).Text()
		}
		expect.Equal(t, len(view.Definitions(r.ctx)), 1)
		expect.Contains(t, fetch(ann, id, 0), `"state":"pending"`)
		for _, other := range []helve.Principal{bob, dave, {}} {
			expect.Equal(t, fetch(other, id, 0), fetch(ann, "op_none", 0))
		}
		waited := make(chan string)
		go func() { waited <- fetch(ann, id, 50) }()
		expect.Must(r.Deny(r.ctx, id, carol, "ask finance"))
		expect.Contains(t, receive(t, waited), `"state":"denied"`, "ask finance")
	})
}

func TestRequestsExpire(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand, govern.WithExpiry(time.Nanosecond), govern.WithMaxPending(1))
		approved, repeated := r.ask("pay", `{"n":1}`), r.ask("pay", `{"n":2}`)
		expect.Equal(t, errOf(r.Approve(r.ctx, approved, ann)), govern.ErrConflict)
		untouched := r.ask("pay", `{"n":2}`)
		expect.Equal(t, []any{r.op(approved).State, r.op(repeated).State, untouched == repeated}, []any{govern.Expired, govern.Expired, false})

		worker := open(t, database, govern.WithLease(time.Second))
		eventually(t, "a worker expired it", func() bool { return r.op(untouched).State == govern.Expired })
		expect.Contains(t, r.outcome(untouched), "no one approved it in time")
		expect.Equal(t, append(r.ran(), worker.ran()...), nil)
	})
}

func TestEachPrincipalHasOnlySoManyPending(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, govern.WithMaxPending(2))
		first, _ := r.ask("pay", `{"n":1}`), r.ask("pay", `{"n":2}`)
		fails(t, r.call("pay", `{"n":3}`), helve.CodeRateLimited, "2 calls are already waiting")
		expect.Equal(t, r.ask("pay", `{"n":1}`), first)
		fails(t, r.call("jot", `{}`), "")
		fails(t, r.send(bob, helve.Call{Name: "pay"}), helve.CodePending)
		r.pass(first)
		fails(t, r.call("pay", `{"n":3}`), helve.CodePending)
	})
}

func TestACallThatIsDeniedThriceIsNotAskedAgain(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database)
		var id string
		for range 3 {
			id = r.ask("pay", `{"n":1}`)
			expect.Must(r.Deny(r.ctx, id, ann, ""))
		}
		fails(t, r.call("pay", `{"n":1}`), helve.CodeDenied, "denied 3 times")
		fails(t, r.call("pay", `{"n":2}`), helve.CodePending)
		expect.OK(t, r.Age(r.ctx, id))
		fails(t, r.call("pay", `{"n":1}`), helve.CodePending)
	})
}

func TestARepeatedCallJoinsItsOperationWhileThatIsOpen(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		id := r.send(ann, helve.Call{ID: "call_1", Name: "pay", Arguments: []byte(`{"n":1,"text":"a"}`)}).Operation
		joins := func(state govern.State, want bool) {
			t.Helper()
			expect.Equal(t, []any{r.op(id).State, r.call("pay", `{"unit":"kg","text":"a","n":"1"}`).Operation == id}, []any{state, want})
		}
		joins(govern.Pending, true)
		for _, other := range []helve.Result{
			r.send(ann, helve.Call{ID: "call_1", Name: "pay", Arguments: []byte(`{"n":2,"text":"a"}`)}),
			r.send(bob, helve.Call{ID: "call_1", Name: "pay", Arguments: []byte(`{"n":1,"text":"a"}`)}),
			r.call("wipe", `{"n":1,"text":"a"}`), r.call("pay", `{"n":1,"text":"a","token":"t"}`),
		} {
			expect.Equal(t, []any{code(other), other.Operation == id}, []any{helve.CodePending, false})
		}
		expect.Must(r.Approve(r.ctx, id, ann))
		joins(govern.Approved, true)
		expect.OK(t, r.Crash(r.ctx, id))
		joins(govern.Running, true)
		r.step(id)
		joins(govern.Unknown, true)
		expect.Must(r.Settle(r.ctx, id, ann, true, ""))
		joins(govern.Succeeded, false)
	})
}

func TestAnIdempotencyKeyGivesTheStoredOutcome(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database)
		handlers := map[string]handler{
			"json": nil, "text": returning("said", nil), "empty": returning("", nil), "nothing": returning(nil, nil),
			"long": returning(strings.Repeat("a", 200<<10), nil), "long_json": returning([]string{strings.Repeat("a", 200<<10)}, nil),
			"content": returning([]helve.Content{{Text: "see"}, {Kind: helve.KindImage, Data: []byte{0, 1}, MIMEType: "image/png"}}, nil),
			"failure": returning(nil, &helve.Failure{Code: helve.CodeInvalidArguments, Message: "no", Problems: []helve.Problem{{Path: "/n", Message: "odd"}}}),
		}
		for name, handle := range handlers {
			t.Run(name, func(t *testing.T) {
				r.set(helve.Definition{Name: name, Risk: helve.R2, ReturnDirect: true}, handle)
				call := helve.Call{ID: "c", Name: name, IdempotencyKey: name}
				facts := func(r helve.Result) []any {
					return []any{r.CallID, r.Operation, r.Text(), string(r.JSON()), r.Content(), r.ReturnDirect}
				}
				expect.JSON(t, facts(r.send(ann, call)), expect.Text(facts(r.send(ann, call))))
			})
		}
		expect.Equal(t, len(r.ran()), len(handlers))
		fails(t, r.send(ann, helve.Call{Name: "json", IdempotencyKey: "json", Arguments: []byte(`{"n":1}`)}), helve.CodeInvalidArguments, "already used")
		fails(t, r.send(ann, helve.Call{Name: "jot", IdempotencyKey: "json"}), helve.CodeInvalidArguments, "already used")
		fails(t, r.send(bob, helve.Call{Name: "jot", IdempotencyKey: "json"}), "")

		id, joined := r.ask("pay", `{}`), helve.Call{Name: "pay", IdempotencyKey: "joined"}
		r.send(ann, joined)
		r.pass(id)
		again := r.send(ann, joined)
		expect.Equal(t, []any{code(again), again.Operation}, []any{helve.Code(""), id})
	})
}

func TestAToolThatCallsAToolIsGatedAfresh(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database)
		r.set(helve.Definition{Name: "outer"}, func(ctx context.Context, _ json.RawMessage) (any, error) {
			return r.reg.Call(ctx, helve.Call{Name: "pay"}).Operation, nil
		})
		inner := r.op(r.pass(r.ask("outer", `{}`)).Result)
		expect.Equal(t, []any{inner.State, inner.Principal, len(r.ran())}, []any{govern.Pending, ann, 1})
	})
}

func TestWithdrawingACredentialCallsOffItsOperations(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		via := func(token, tool string) string {
			return r.send(helve.Principal{ID: "ann", Attributes: map[string]string{govern.Via: token}}, helve.Call{Name: tool, Arguments: fmt.Appendf(nil, `{"text":%q}`, token)}).Operation
		}
		pending, approved, other, none := via("a", "wipe"), via("a", "pay"), via("b", "pay"), via("", "pay")
		expect.Must(r.Approve(r.ctx, approved, ann))
		expect.OK(t, r.Withdraw(r.ctx, "a", dave, "it leaked"))
		expect.OK(t, r.Withdraw(r.ctx, "", dave, ""))
		for id, want := range map[string]govern.State{pending: govern.Denied, approved: govern.Denied, other: govern.Pending, none: govern.Pending} {
			expect.Equal(t, r.op(id).State, want)
		}
		expect.Equal(t, r.trail(govern.RecordFilter{Operation: pending}), []string{"call pending ann via a", "decision denied dave"})
	})
}

func TestOperationsAreFilteredAndPaged(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database)
		a, b := r.ask("pay", `{}`), r.send(bob, helve.Call{Name: "pay", Conversation: "c"}).Operation
		c, d := r.call("jot", `{}`).Operation, r.send(ann, helve.Call{Name: "wipe", Conversation: "c"}).Operation
		for _, test := range []struct {
			filter govern.OperationFilter
			want   []string
		}{
			{govern.OperationFilter{Limit: 2}, []string{d, c}},
			{govern.OperationFilter{Before: r.op(c).Seq}, []string{b, a}},
			{govern.OperationFilter{Principal: "ann", Tool: "pay"}, []string{a}},
			{govern.OperationFilter{Conversation: "c", States: []govern.State{govern.Failed, govern.Pending}}, []string{d, b}},
			{govern.OperationFilter{Principal: "bob", States: []govern.State{govern.Succeeded}}, nil},
		} {
			var ids []string
			for _, op := range expect.Must(r.Operations(r.ctx, test.filter)) {
				ids = append(ids, op.ID)
			}
			expect.Equal(t, ids, test.want)
		}
	})
}
