package compat

import (
	"errors"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestTodaysHTTPOperationsGoOnAfterARestart(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		notes := fillDatabase(t, database)
		checkHistoryGoesOn(t, database, notes)
	})
}

func TestReleasedHTTPOperationsGoOn(t *testing.T) {
	if *newFixture != "" {
		saveFixtures(t, *newFixture+"/http", fillDatabase)
	}
	for _, name := range fixtures("http", 1) {
		t.Run(name, func(t *testing.T) {
			database, notes := loadFixture[fixtureNotes](t, name)
			checkHistoryGoesOn(t, database, notes)
		})
	}
}

func TestAReleasedApprovalEndsWithItsToken(t *testing.T) {
	for _, name := range fixtures("http", 1) {
		t.Run(name, func(t *testing.T) {
			database, notes := loadFixture[fixtureNotes](t, name)
			s := openShop(t, database, notes.Key)
			revoke := func(who account) {
				token := s.principal(who).Attributes[govern.Via]
				expect.OK(t, s.authenticator.Revoke(t.Context(), token, helve.Principal{ID: "operator"}))
			}
			revoke(notes.Bob.account)
			expect.Equal(t, approvers(s.operation(notes.HalfApproved)), []string{notes.Carol.ID})

			revoke(notes.Carol)
			expect.Equal(t, s.approve(notes.HalfApproved, notes.Ann.account), govern.Pending)
			expect.Equal(t, approvers(s.operation(notes.HalfApproved)), []string{notes.Ann.ID})
			expect.Equal(t, s.backend.received(), nil)
		})
	}
}

// checkHistoryGoesOn checks that all which fillDatabase left can be read, run and undone.
func checkHistoryGoesOn(t *testing.T, database string, notes fixtureNotes) {
	// The checks share the database, and the first two expect it to be unchanged.
	checks := []struct {
		name  string
		check func(*testing.T, *shop, fixtureNotes)
	}{
		{"the audit log is whole", checkAuditLog},
		{"operations are as they were left", checkOperations},
		{"only live credentials work", checkCredentials},
		{"an idempotency key gives the stored result", checkIdempotencyKeys},
		{"the pending call runs", checkPending},
		{"the half approved call needs one more person", checkHalfApproved},
		{"the succeeded calls can be undone", checkUndo},
		{"the unknown call takes in a repeat and can be settled", checkUnknown},
	}
	for _, c := range checks {
		t.Run(c.name, func(t *testing.T) {
			s := openShop(t, database, notes.Key)
			c.check(t, s, notes)
			_, err := s.gov.Verify(t.Context(), notes.MidwayHead, notes.FinalHead)
			expect.OK(t, err)
		})
	}
}

func checkAuditLog(t *testing.T, s *shop, notes fixtureNotes) {
	expect.Equal(t, expect.Must(s.gov.Verify(t.Context())), notes.FinalHead)
	for _, who := range []customer{notes.Ann, notes.Bob} {
		reads := expect.Must(s.gov.Records(t.Context(), govern.RecordFilter{Principal: who.ID, Tool: "find_customers"}))
		expect.Equal(t, len(reads), 1)
		expect.Contains(t, expect.Text(reads), who.PersonalText, who.Conversation)
	}
	all := expect.Must(s.gov.Records(t.Context(), govern.RecordFilter{Limit: 1000}))
	expect.Lacks(t, expect.Text(all), notes.Secret)
}

func checkOperations(t *testing.T, s *shop, notes fixtureNotes) {
	expect.Equal(t, s.statesOf(notes.Ann), map[string]govern.State{
		notes.Ann.Succeeded: govern.Succeeded,
		notes.Ann.Denied:    govern.Denied,
		notes.Ann.Failed:    govern.Failed,
		notes.Ann.Undone:    govern.Undone,
		notes.Pending:       govern.Pending,
		notes.HalfApproved:  govern.Pending,
		notes.Unknown:       govern.Unknown,
	})
	expect.Equal(t, s.statesOf(notes.Bob), map[string]govern.State{
		notes.Bob.Succeeded: govern.Succeeded,
		notes.Bob.Denied:    govern.Denied,
		notes.Bob.Failed:    govern.Failed,
		notes.Bob.Undone:    govern.Undone,
	})
	for _, who := range []customer{notes.Ann, notes.Bob} {
		succeeded := s.operation(who.Succeeded)
		expect.Contains(t, string(succeeded.Arguments), who.PersonalText, `"pin":"[secret]"`)
		expect.Contains(t, succeeded.Result, who.PersonalText)
		expect.Equal(t, approvers(succeeded), []string{notes.Bob.ID})
		expect.Contains(t, s.operation(who.Denied).Reason, "too large for "+who.PersonalText)
		expect.Contains(t, s.operation(who.Failed).Reason, "none is left for "+who.PersonalText)
	}
}

func checkCredentials(t *testing.T, s *shop, notes fixtureNotes) {
	roles := map[account]access.Role{
		notes.Ann.account: access.User,
		notes.Bob.account: access.Approver,
		notes.Carol:       access.Admin,
	}
	for who, role := range roles {
		caller := expect.Must(s.authenticate(who.Token))
		expect.Equal(t, caller.ID, who.ID)
		expect.Equal(t, caller.Role, role)
		expect.Equal(t, expect.Must(s.authenticator.Session(t.Context(), who.Session)), caller)

		_, err := s.authenticate(who.RevokedToken)
		expect.Equal(t, errors.Is(err, access.ErrUnauthenticated), true)
	}
}

func checkIdempotencyKeys(t *testing.T, s *shop, notes fixtureNotes) {
	for _, who := range []customer{notes.Ann, notes.Bob} {
		call := orderCall(who, succeededItem, notes.Secret)
		call.IdempotencyKey = who.IdempotencyKey
		result := s.call(who, call)
		expect.Equal(t, result.Operation, who.Succeeded)
		expect.Equal(t, result.Text(), `{"id":"order-lamp","recipient":"`+who.PersonalText+`"}`)
	}
	expect.Equal(t, s.backend.received(), nil)
}

func checkPending(t *testing.T, s *shop, notes fixtureNotes) {
	expect.Equal(t, s.approve(notes.Pending, notes.Ann.account), govern.Succeeded)
	expect.Equal(t, s.backend.received(), []shopRequest{{
		Method:         "POST",
		URL:            "shop.example/v1/orders?notify=mail,sms",
		Principal:      notes.Ann.ID,
		Tenant:         "north",
		IdempotencyKey: notes.Pending,
		ContentType:    "application/json",
		Body:           `{"item":"desk","recipient":"` + notes.Ann.PersonalText + `","note":"<é>","cents":9007199254740993,"pin":"` + notes.Secret + `"}`,
	}})
}

func checkHalfApproved(t *testing.T, s *shop, notes fixtureNotes) {
	// Carol has approved already, and does not count twice.
	expect.Equal(t, s.approve(notes.HalfApproved, notes.Carol), govern.Pending)
	expect.Equal(t, s.operation(notes.HalfApproved).Missing(), 1)
	expect.Equal(t, s.backend.received(), nil)

	expect.Equal(t, s.approve(notes.HalfApproved, notes.Ann.account), govern.Succeeded)
	expect.Equal(t, approvers(s.operation(notes.HalfApproved)), []string{notes.Carol.ID, notes.Ann.ID})
	expect.Equal(t, s.backend.received(), []shopRequest{{
		Method:         "POST",
		URL:            "shop.example/v1/customers/c%2017/refunds",
		Principal:      notes.Ann.ID,
		IdempotencyKey: notes.HalfApproved,
		ContentType:    "application/x-www-form-urlencoded",
		Body:           "cents=2500&pin=" + notes.Secret,
	}})
}

func checkUndo(t *testing.T, s *shop, notes fixtureNotes) {
	var want []shopRequest
	for _, who := range []customer{notes.Ann, notes.Bob} {
		expect.Equal(t, s.undo(who.Succeeded, who.account), govern.Undone)
		want = append(want, shopRequest{
			Method:         "DELETE",
			URL:            "shop.example/v1/orders/order-lamp",
			Principal:      who.ID,
			Tenant:         "north",
			IdempotencyKey: who.Succeeded + "-undo",
		})
	}
	expect.Equal(t, s.backend.received(), want)
}

func checkUnknown(t *testing.T, s *shop, notes fixtureNotes) {
	repeat := s.call(notes.Ann, orderCall(notes.Ann, unknownItem, notes.Secret))
	expect.Equal(t, repeat.Operation, notes.Unknown)
	expect.Contains(t, repeat.Text(), string(helve.CodeOutcomeUnknown))

	settled := expect.Must(s.gov.Settle(t.Context(), notes.Unknown, s.principal(notes.Carol), true, "it arrived"))
	expect.Equal(t, settled.State, govern.Succeeded)
	expect.Equal(t, s.backend.received(), nil)
}

func (s *shop) operation(id string) govern.Operation {
	return expect.Must(s.gov.Operation(s.t.Context(), id))
}

// statesOf returns the state of each operation in a customer's conversation, by id.
func (s *shop) statesOf(who customer) map[string]govern.State {
	states := map[string]govern.State{}
	filter := govern.OperationFilter{Principal: who.ID, Conversation: who.Conversation}
	for _, op := range expect.Must(s.gov.Operations(s.t.Context(), filter)) {
		states[op.ID] = op.State
	}
	return states
}

func approvers(op govern.Operation) []string {
	var ids []string
	for _, approval := range op.Approvals {
		ids = append(ids, approval.By)
	}
	return ids
}
