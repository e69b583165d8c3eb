package compat

// This file makes the history that an HTTP fixture holds. fixtureNotes describes it.

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/expect"
)

// fillDatabase writes the history to an empty database, and closes it.
func fillDatabase(t *testing.T, database string) fixtureNotes {
	notes := fixtureNotes{Key: strings.Repeat("fixture ", 4), Secret: "pin-7391-secret"}
	s := openShop(t, database, notes.Key)

	notes.Carol = s.createAccount("carol@example.com", access.Admin)
	notes.Ann = customer{
		account:        s.createAccount("ann@example.com", access.User),
		PersonalText:   "Ann Thistlewood of 3 Harbour Row",
		Conversation:   "conversation-1",
		IdempotencyKey: "key-1",
	}
	notes.Bob = customer{
		account:        s.createAccount("bob@example.com", access.Approver),
		PersonalText:   "Bob Quillfeather of 12 Larkspur Lane",
		Conversation:   "conversation-2",
		IdempotencyKey: "key-2",
	}

	s.makeEndedOperations(&notes.Bob, notes.Bob.account, notes.Secret)
	notes.MidwayHead = expect.Must(s.gov.Verify(t.Context()))
	s.makeEndedOperations(&notes.Ann, notes.Bob.account, notes.Secret)
	s.makeOpenOperations(&notes)
	notes.FinalHead = expect.Must(s.gov.Verify(t.Context()))

	expect.OK(t, s.gov.Close())
	return notes
}

func (s *shop) createAccount(id string, role access.Role) account {
	ctx := s.t.Context()
	operator := helve.Principal{ID: "operator"}

	oldID, oldToken, err := s.authenticator.Create(ctx, access.Token{User: id, Role: role, Label: "lost laptop"}, operator)
	expect.OK(s.t, err)
	expect.OK(s.t, s.authenticator.Revoke(ctx, oldID, operator))

	_, token, err := s.authenticator.Create(ctx, access.Token{User: id, Role: role, Label: "laptop", ExpiresAt: time.Now().Add(fixtureLife)}, operator)
	expect.OK(s.t, err)
	session := expect.Must(s.authenticator.SignIn(ctx, token))
	return account{ID: id, Token: token, RevokedToken: oldToken, Session: session}
}

// makeEndedOperations makes a customer's read and orders, and notes their ids in who.
// The approver approves the order that succeeds, and the customer decides the others.
func (s *shop) makeEndedOperations(who *customer, approver account, secret string) {
	read := helve.Call{Name: "find_customers", Arguments: fmt.Appendf(nil, `{"text":%q}`, who.PersonalText)}
	expect.Contains(s.t, s.call(*who, read).Text(), who.PersonalText)

	keyed := orderCall(*who, succeededItem, secret)
	keyed.IdempotencyKey = who.IdempotencyKey
	who.Succeeded = s.call(*who, keyed).Operation
	expect.Equal(s.t, s.approve(who.Succeeded, approver), govern.Succeeded)

	who.Denied = s.call(*who, orderCall(*who, deniedItem, secret)).Operation
	expect.Must(s.gov.Deny(s.t.Context(), who.Denied, s.principal(who.account), "too large for "+who.PersonalText))

	who.Failed = s.call(*who, orderCall(*who, failedItem, secret)).Operation
	expect.Equal(s.t, s.approve(who.Failed, who.account), govern.Failed)

	who.Undone = s.call(*who, orderCall(*who, undoneItem, secret)).Operation
	expect.Equal(s.t, s.approve(who.Undone, who.account), govern.Succeeded)
	expect.Equal(s.t, s.undo(who.Undone, who.account), govern.Undone)
}

// makeOpenOperations makes Ann's three open operations, and notes their ids.
func (s *shop) makeOpenOperations(notes *fixtureNotes) {
	ann := notes.Ann
	notes.Unknown = s.call(ann, orderCall(ann, unknownItem, notes.Secret)).Operation
	expect.Equal(s.t, s.approve(notes.Unknown, ann.account), govern.Unknown)

	refund := helve.Call{Name: "refund", Arguments: fmt.Appendf(nil, `{"id":"c 17","cents":2500,"pin":%q}`, notes.Secret)}
	notes.HalfApproved = s.call(ann, refund).Operation
	expect.Equal(s.t, s.approve(notes.HalfApproved, notes.Carol), govern.Pending)

	notes.Pending = s.call(ann, orderCall(ann, pendingItem, notes.Secret)).Operation
}
