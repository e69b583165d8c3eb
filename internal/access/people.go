package access

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// Person is a user of a tenant. One id in two tenants is two people.
type Person struct{ ID, Tenant string }

// Colleague returns the person who has an id in the caller's tenant.
func (ts Tokens) Colleague(c Caller, id string) Person {
	return Person{ID: id, Tenant: ts.ledger().Tenant(c.Principal())}
}

// ManagesPeople reports whether the caller may see and end others' sessions and tokens.
func (c Caller) ManagesPeople() bool { return c.Role == Admin && c.Selector == "" }

// isPlain reports whether text can stand in a header or on a line of a log.
func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
}

// checkProfile refuses groups and attributes that no principal may have.
func checkProfile(groups []string, attributes map[string]string) error {
	for _, group := range groups {
		if !isPlain(group) {
			return fmt.Errorf("the group %q has a control character", group)
		}
	}
	for name, value := range attributes {
		switch {
		case name == "":
			return errors.New("an attribute needs a name")
		case name == govern.Via:
			return fmt.Errorf("the attribute %q names the credential, and cannot be set", name)
		case !isPlain(name) || !isPlain(value):
			return fmt.Errorf("the attribute %q has a control character", name)
		}
	}
	return nil
}

// live returns a person's live tokens or sessions, oldest first. For a person with no id,
// it returns those of the whole tenant.
func (ts Tokens) live(ctx context.Context, kind store.CredentialKind, p Person) (found []*ledger.Credential, err error) {
	l := ts.ledger()
	var rows []*store.Credential
	if p.ID == "" {
		rows, err = l.DB.Credentials(ctx, kind)
	} else {
		rows, err = l.DB.CredentialsOf(ctx, kind, p.ID)
	}
	if err != nil {
		return nil, err
	}
	opened, err := ts.authentic(ctx, rows)
	if err != nil {
		return nil, err
	}
	for _, c := range opened {
		if c.IsLive() && l.Tenant(helve.Principal{Attributes: c.Attributes}) == p.Tenant {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b *ledger.Credential) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return found, nil
}

// Session describes a console session.
type Session struct {
	User string `json:"user"`
	Role Role   `json:"role"`
	// Via is "oidc", or the id of the token that was pasted.
	Via       string    `json:"via"`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Sessions returns a person's sessions, or for a person with no id those of the tenant.
func (ts Tokens) Sessions(ctx context.Context, p Person) ([]Session, error) {
	found, err := ts.live(ctx, store.Sessions, p)
	var sessions []Session
	for _, c := range found {
		sessions = append(sessions, Session{User: c.Principal, Role: Role(c.Role), Via: c.Parent, CreatedAt: c.CreatedAt, ExpiresAt: c.Expiry()})
	}
	return sessions, err
}

// ErrNoUser is the error of an action on a person who was not named.
var ErrNoUser = errors.New("name the user, in plain text")

// EndSessions ends all of a person's sessions, withdraws the approvals and grants that they
// gave, and returns how many sessions there were.
func (ts Tokens) EndSessions(ctx context.Context, p Person, by helve.Principal) (ended int, _ error) {
	l := ts.ledger()
	if p.ID == "" || !isPlain(p.ID) {
		return 0, ErrNoUser
	}
	person := helve.Principal{ID: p.ID}
	name := p.ID
	if p.Tenant != "" {
		if l.TenantAttribute == "" {
			return 0, errors.New("the configuration has no tenants")
		}
		person.Attributes = map[string]string{l.TenantAttribute: p.Tenant}
		name += " in " + p.Tenant
	}
	err := l.Write(ctx, func(t *ledger.Txn) error {
		sessions, err := ts.live(t.Context, store.Sessions, p)
		if err != nil {
			return err
		}
		for _, session := range sessions {
			t.DeleteCredential(store.Sessions, session.Hash)
		}
		ended = len(sessions)
		t.NoteAbout(p.ID, by, "ok", fmt.Sprintf("ended the sessions of %s (%d)", name, ended))
		return l.Withdraw(t, ledger.Withdrawal{Person: person, By: by, Reason: "the sessions of its approver were ended"})
	})
	return ended, err
}
