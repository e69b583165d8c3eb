package govern_test

import (
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

func member(id string, groups ...string) helve.Principal {
	return helve.Principal{ID: id, Roles: groups, Attributes: map[string]string{govern.Via: "key-of-" + id}}
}

var (
	lee = member("lee", "leads")
	lou = member("lou", "leads")
	sam = member("sam", "security")

	leadsApprove = govern.Rule{When: `tool.name in ["pay", "wipe", "jot"]`, Approvers: "leads"}
)

// decidable returns the ids of the operations that someone may decide.
func (r *rig) decidable(by helve.Principal) (ids []string) {
	for _, op := range expect.Must(r.Operations(r.ctx, govern.OperationFilter{Decider: &by})) {
		ids = append(ids, op.ID)
	}
	return ids
}

func TestOnlyAGroupsMembersApproveItsCalls(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand, govern.WithRules(leadsApprove))
		asked := r.call("pay", `{}`)
		fails(t, asked, helve.CodePending, "a member of leads")
		id := asked.Operation

		leadsAgent := member("lee", "leads", govern.RoleAgent)
		for _, outsider := range []helve.Principal{ann, bob, carol, dave, sam, leadsAgent} {
			expect.Equal(t, errOf(r.Approve(r.ctx, id, outsider)), govern.ErrForbidden)
		}
		for _, outsider := range []helve.Principal{bob, carol, sam, leadsAgent} {
			expect.Equal(t, errOf(r.Deny(r.ctx, id, outsider, "")), govern.ErrForbidden)
			expect.Equal(t, r.decidable(outsider), nil)
		}
		for _, decider := range []helve.Principal{ann, dave, lee} {
			expect.Equal(t, r.decidable(decider), []string{id})
		}
		expect.Must(r.Approve(r.ctx, id, lee))
		expect.Equal(t, r.wait(id).State, govern.Succeeded)

		expect.Equal(t, expect.Must(r.Deny(r.ctx, r.ask("pay", `{"n":1}`), ann, "")).State, govern.Denied)
		expect.Equal(t, expect.Must(r.Deny(r.ctx, r.ask("pay", `{"n":2}`), dave, "")).State, govern.Denied)
		fails(t, r.call("jot", `{}`), "") // naming approvers makes nothing wait
	})
}

func TestEachRuleThatNamesGroupsNeedsOneOfItsMembers(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		large := govern.Rule{When: `has(args.n) && args.n > 9`, Approvers: "security, auditors"}
		r := open(t, database, byHand, govern.WithRules(leadsApprove, large))
		id := r.ask("pay", `{"n":10}`)
		expect.Must(r.Approve(r.ctx, id, lee))
		op := expect.Must(r.Approve(r.ctx, id, lou))
		expect.Equal(t, []any{op.State, op.Awaited(), op.Missing()}, []any{govern.Pending, []string{"auditors,security"}, 1})
		expect.Equal(t, r.decidable(sam), []string{id})
		expect.Must(r.Approve(r.ctx, id, sam))
		expect.Equal(t, r.wait(id).State, govern.Succeeded)

		inBoth := member("max", "leads", "auditors")
		expect.Equal(t, expect.Must(r.Approve(r.ctx, r.ask("pay", `{"n":11}`), inBoth)).State, govern.Approved)
		expect.Equal(t, expect.Must(r.Approve(r.ctx, r.ask("wipe", `{"n":11}`), inBoth)).State, govern.Pending)
	})
}

func TestNotSelfBarsTheRequesterWhateverTheirRoles(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand, govern.WithRules(govern.Rule{When: "true", NotSelf: true}))
		id := r.send(dave, helve.Call{Name: "pay"}).Operation
		_, err := r.Approve(r.ctx, id, dave)
		expect.Equal(t, errOf(0, err), govern.ErrForbidden)
		expect.Contains(t, err.Error(), "for whom it was made")
		expect.Equal(t, expect.Must(r.Approve(r.ctx, id, carol)).State, govern.Approved)
	})
}

func TestWhoApprovesIsCheckedAgainBeforeTheRun(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		own, others, leads := r.ask("pay", `{"n":1}`), r.ask("pay", `{"n":2}`), r.ask("pay", `{"n":3}`)
		expect.Must(r.Approve(r.ctx, own, ann))
		expect.Must(r.Approve(r.ctx, others, carol))
		expect.Must(r.Approve(r.ctx, leads, member("lee", "leads", govern.RoleApprover)))

		expect.OK(t, r.SetRules(govern.Rule{When: "true", NotSelf: true}))
		expect.Equal(t, r.step(own).State, govern.Pending)
		expect.OK(t, r.SetRules(leadsApprove))
		op := r.step(others)
		expect.Equal(t, []any{op.State, op.Approvals, op.Approvers}, []any{govern.Pending, []govern.Approval(nil), []string{"leads"}})
		expect.Equal(t, r.decidable(lou), []string{others})
		expect.Equal(t, r.step(leads).State, govern.Succeeded)

		// What was stored still holds once the rule has gone.
		expect.OK(t, r.SetRules())
		expect.Equal(t, errOf(r.Approve(r.ctx, others, carol)), govern.ErrForbidden)
		expect.Equal(t, len(r.ran()), 1)
	})
}

func TestAWithdrawnCredentialsApprovalDoesNotCount(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand, govern.WithRules(leadsApprove))
		half, whole, other := r.ask("wipe", `{}`), r.ask("pay", `{}`), r.ask("pay", `{"n":1}`)
		expect.Must(r.Approve(r.ctx, half, lee))
		expect.Must(r.Approve(r.ctx, whole, lee))
		expect.Must(r.Approve(r.ctx, other, lou))
		expect.OK(t, r.Withdraw(r.ctx, "key-of-lee", dave, ""))

		expect.Equal(t, expect.Must(r.Approve(r.ctx, half, lou)).State, govern.Pending)
		expect.Equal(t, []govern.State{r.op(whole).State, r.op(other).State}, []govern.State{govern.Pending, govern.Approved})
		expect.Equal(t, r.trail(govern.RecordFilter{Operation: half, Outcome: "unsigned"}), []string{"decision unsigned dave"})
	})
}

func TestAHiddenToolIsNeitherListedNorSuggestedNorRun(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		id := r.ask("pay", `{}`)
		expect.OK(t, r.SetRules(govern.Rule{When: `!("ops" in principal.roles) && tool.name != "look"`, Hide: true}))
		listed := func(by helve.Principal) (names []string) {
			for _, def := range r.reg.Definitions(helve.WithPrincipal(r.ctx, by)) {
				names = append(names, def.Name)
			}
			return names
		}
		expect.Equal(t, listed(ann), []string{"look", "get_operation_outcome"})
		expect.Equal(t, len(listed(member("oli", "ops"))), 5)
		_, found := r.reg.Lookup(helve.WithPrincipal(r.ctx, ann), "jot")
		expect.Equal(t, found, false)
		fails(t, r.call("jot", `{}`), helve.CodeUnknownTool)
		fails(t, r.call("never", `{}`), helve.CodeUnknownTool)
		expect.Lacks(t, r.call("jott", `{}`).Text(), `"jot"`)
		expect.Equal(t, r.trail(govern.RecordFilter{Tool: "jot"}), []string{"call unknown_tool ann"})
		expect.Equal(t, r.pass(id).State, govern.Denied)

		// A rule that fails hides.
		expect.OK(t, r.SetRules(govern.Rule{When: `principal.attributes.team != "sales"`, Hide: true}))
		expect.Equal(t, []int{len(listed(ann)), len(listed(bob))}, []int{5, 1})
		expect.Contains(t, govern.Rule{When: `args.n > 1`, Hide: true}.Check().Error(), "cannot read args")
		expect.Equal(t, r.ran(), nil)
	})
}
