package govern_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// grant has someone approve a first call of Ann's with a grant, and returns the grant's id.
func (r *rig) grant(by helve.Principal, life time.Duration, uses int) string {
	r.t.Helper()
	op := expect.Must(r.ApproveAndGrant(r.ctx, r.ask("pay", `{"text":"first"}`), by, life, uses))
	expect.Equal(r.t, r.wait(op.ID).State, govern.Succeeded)
	return op.Granted
}

func TestAGrantCoversSoManyCallsOfOnePrincipalToOneTool(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		replicas := []*rig{open(t, database), open(t, database)}
		r := replicas[0]
		id := r.grant(carol, time.Hour, 5)
		fails(t, r.send(bob, helve.Call{Name: "pay"}), helve.CodePending)
		r.set(helve.Definition{Name: "refund", Risk: helve.R3}, nil)
		r.ask("refund", `{}`)

		results := make([]helve.Result, 12)
		var calls sync.WaitGroup
		for i := range results {
			calls.Go(func() { results[i] = replicas[i%2].call("pay", fmt.Sprintf(`{"n":%d}`, i)) })
		}
		calls.Wait()
		ran := 0
		for _, result := range results {
			if result.Failure != nil {
				expect.Equal(t, r.op(result.Operation).State, govern.Pending)
				continue
			}
			ran++
			approval := r.op(result.Operation).Approvals[0]
			expect.Equal(t, []string{approval.By, approval.Grant}, []string{"carol", id})
			expect.Equal(t, r.trail(govern.RecordFilter{Operation: result.Operation})[:2], []string{"call approved ann", "decision signed carol via " + id})
		}
		expect.Equal(t, ran, 5)
		expect.Equal(t, expect.Must(r.Grants(r.ctx, carol)), nil)
	})
}

func TestAGrantReachesNoFurtherThanItsGranterCould(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, govern.WithRules(
			govern.Rule{When: `has(args.n) && args.n == 1`, Approvers: "leads"},
			govern.Rule{When: `has(args.n) && args.n == 2`, NotSelf: true},
			govern.Rule{When: `has(args.n) && args.n == 3`, Risk: helve.R4},
			govern.Rule{When: `has(args.n) && args.n == 4`, Deny: true},
		))
		expect.Must(r.Deny(r.ctx, r.ask("pay", `{"n":5}`), carol, ""))
		r.grant(ann, time.Hour, 0)
		for _, n := range []string{"1", "2", "3", "5"} {
			expect.Equal(t, r.op(r.ask("pay", `{"n":`+n+`}`)).Approvals, nil)
		}
		fails(t, r.call("pay", `{"n":4}`), helve.CodeDenied)
		fails(t, r.call("pay", `{"n":6}`), "")

		id := r.ask("wipe", `{}`)
		expect.Equal(t, errOf(r.ApproveAndGrant(r.ctx, id, carol, time.Hour, 0)), govern.ErrConflict)
		expect.Equal(t, r.op(id).Approvals, nil)
	})
}

func TestAGrantEnds(t *testing.T) {
	granter := member("gus", govern.RoleApprover)
	for name, end := range map[string]func(r *rig, id string){
		"when it is revoked": func(r *rig, id string) {
			expect.Equal(r.t, errOf(0, r.RevokeGrant(r.ctx, id, bob)), govern.ErrNotFound)
			expect.OK(r.t, r.RevokeGrant(r.ctx, id, ann))
		},
		"with its granter's access": func(r *rig, _ string) { expect.OK(r.t, r.Withdraw(r.ctx, "key-of-gus", dave, "")) },
		"when its granter is erased": func(r *rig, _ string) {
			expect.Must(r.Erase(r.ctx, "gus", dave))
			var log strings.Builder
			expect.OK(r.t, r.Export(r.ctx, &log, govern.RecordFilter{}))
			expect.Lacks(r.t, log.String(), "gus ", `"gus"`)
		},
		"when the tool changes, even back": func(r *rig, _ string) {
			r.set(helve.Definition{Name: "pay", Risk: helve.R3, InputSchema: []byte(`{"type":"object"}`)}, nil)
			expect.Equal(r.t, expect.Must(r.Grants(r.ctx, dave)), nil)
			r.ask("pay", `{}`)
			r.set(helve.Definition{Name: "pay", Risk: helve.R3}, nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(t *testing.T, database string) {
				r := open(t, database, byHand)
				id := r.grant(granter, time.Hour, 0)
				fails(t, r.call("pay", `{"n":1}`), "")
				listed := expect.Must(r.Grants(r.ctx, ann))
				expect.Equal(t, []any{len(listed), listed[0].ID, listed[0].Used}, []any{1, id, 1})
				expect.Equal(t, expect.Must(r.Grants(r.ctx, bob)), nil)

				end(r, id)
				expect.Equal(t, r.op(r.ask("pay", `{"n":2}`)).State, govern.Pending)
				expect.Equal(t, expect.Must(r.Grants(r.ctx, dave)), nil)
			})
		})
	}
}

func TestAGrantRunsOut(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		r.grant(carol, time.Microsecond, 0)
		expect.Equal(t, r.op(r.ask("pay", `{}`)).State, govern.Pending)
	})
}

func TestACallThatAGrantApprovedWaitsIfTheGrantNoLongerCoversIt(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		r.set(helve.Definition{Name: "pay", Risk: helve.R3, Background: true}, nil)
		id := r.grant(carol, time.Hour, 0)
		raised, revoked := r.ask("pay", `{"n":1}`), r.ask("pay", `{"n":2}`)
		expect.Equal(t, r.op(revoked).State, govern.Approved)

		expect.OK(t, r.SetRules(govern.Rule{When: "true", Risk: helve.R4}))
		expect.Equal(t, r.step(raised).Missing(), 2)
		expect.OK(t, r.RevokeGrant(r.ctx, id, carol))
		expect.Equal(t, []any{r.op(revoked).State, len(r.ran())}, []any{govern.Pending, 1})
	})
}
