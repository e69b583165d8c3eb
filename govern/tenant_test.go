package govern_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

func at(tenant, id string, roles ...string) helve.Principal {
	return helve.Principal{ID: id, Roles: roles, Attributes: map[string]string{"org": tenant}}
}

func TestOneUserIDInTwoTenantsIsTwoPeople(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand, govern.WithTenant("org"), govern.WithMaxPending(1))
		r.set(helve.Definition{Name: "pay", Risk: helve.R3}, nil, helve.WithUndo(func(context.Context, any, json.RawMessage) error { return nil }))
		north, south := at("north", "u1"), at("south", "u1")
		northAdmin, southAdmin := at("north", "boss", govern.RoleAdmin), at("south", "boss", govern.RoleAdmin)
		call := helve.Call{Name: "pay", Conversation: "c1", IdempotencyKey: "k"}
		ours, theirs := r.send(north, call).Operation, r.send(south, call).Operation
		if ours == theirs || theirs == "" {
			t.Fatalf("the operations are %q and %q", ours, theirs)
		}
		expect.Equal(t, r.send(north, call).Operation, ours)

		for _, outsider := range []helve.Principal{south, southAdmin, dave} {
			expect.Equal(t, errOf(r.Approve(r.ctx, ours, outsider)), govern.ErrForbidden)
		}
		expect.Equal(t, [][]string{r.decidable(north), r.decidable(northAdmin), r.decidable(dave)}, [][]string{{ours}, {ours}, nil})
		expect.Equal(t, len(expect.Must(r.Operations(r.ctx, govern.OperationFilter{Tenant: new("south")}))), 1)
		asked := helve.Call{Name: "get_operation_outcome", Arguments: []byte(`{"id":"` + ours + `"}`)}
		fails(t, r.send(south, asked), helve.CodeToolError, "no such operation")

		expect.Must(r.ApproveAndGrant(r.ctx, ours, northAdmin, time.Hour, 0))
		expect.Must(r.Approve(r.ctx, theirs, southAdmin))
		expect.Equal(t, []govern.State{r.wait(ours).State, r.wait(theirs).State}, []govern.State{govern.Succeeded, govern.Succeeded})
		fails(t, r.send(south, helve.Call{Name: "pay"}), helve.CodePending)
		expect.Equal(t, expect.Must(r.Grants(r.ctx, southAdmin)), nil)

		expect.Equal(t, errOf(r.Undo(r.ctx, ours, southAdmin)), govern.ErrForbidden)
		expect.Equal(t, errOf(r.UndoAll(r.ctx, []string{ours}, southAdmin)), govern.ErrForbidden)
		expect.Equal(t, len(expect.Must(r.UndoConversation(r.ctx, "u1", "c1", southAdmin))), 1)
		expect.Equal(t, []govern.State{r.op(ours).State, r.op(theirs).State}, []govern.State{govern.Succeeded, govern.Undone})
	})
}

func TestAnOperationFromBeforeTenantsJoinsItsOwnAndStaysThere(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		without := open(t, database, byHand)
		id := without.send(at("north", "u1"), helve.Call{Name: "pay"}).Operation

		with := open(t, database, govern.WithTenant("org"))
		expect.Equal(t, errOf(with.Approve(with.ctx, id, dave)), govern.ErrForbidden)
		eventually(t, "its tenant lists it", func() bool { return with.decidable(at("north", "boss", govern.RoleAdmin)) != nil })
		expect.Equal(t, errOf(without.Approve(without.ctx, id, dave)), govern.ErrForbidden)
	})
}
