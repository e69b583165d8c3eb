package compat

// This file makes the history of the team fixtures. They hold what format 1 could not:
// previews, approver groups, tenants, grants, connections, undo jobs, and a log that has
// been pruned, erased from and put under a new key.

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/connection"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
	"github.com/helve/helve/internal/testkit/expect"
)

// teamNotes is what a test cannot find out from a team fixture's database.
type teamNotes struct {
	Key, OldKey string
	// The tokens of two users and of a lead in the tenant north, and of an admin in the south.
	Ann, Bob, Lead, Stranger string
	// Ann's operations. Edited has set the lamp to 12. Pending would set the desk to 500,
	// and took the place of Revised. UndoJob has put the sofa back.
	Edited, Revised, Pending, UndoJob string
	// Head was saved before the key was rotated.
	Head govern.Head
}

const (
	firstPrice = 10
	erasedUser = "eve@example.com"
	pastedKey  = "anns-own-key"
)

var (
	teamOperator = helve.Principal{ID: "operator"}
	helpdesk     = &connection.Source{Name: "helpdesk", Header: "X-Api-Key", Addresses: []string{"https://helpdesk.example"}}
)

// showroom is a governed registry with one tool. Never change that tool: the fixtures hold calls to it.
type showroom struct {
	t      *testing.T
	gov    *govern.Governor
	reg    *helve.Registry
	prices sync.Map // by item
}

type priceTag struct {
	Item  string `json:"item"`
	Price int    `json:"price"`
}

func openShowroom(t *testing.T, database, key string, options ...govern.Option) *showroom {
	options = append(options, govern.WithKey([]byte(key)), govern.WithExpiry(fixtureLife), govern.WithTenant("tenant"),
		govern.WithRules(govern.Rule{When: `tool.name == "set_price" && args.price > 100`, Approvers: "leads", NotSelf: true}))
	gov, err := govern.Open(t.Context(), database, options...)
	expect.OK(t, err)
	t.Cleanup(func() { expect.OK(t, gov.Close()) })

	m := &showroom{t: t, gov: gov, reg: helve.NewRegistry(helve.WithGate(gov))}
	read := func(_ context.Context, in priceTag) (priceTag, error) {
		return priceTag{in.Item, m.price(in.Item)}, nil
	}
	set := func(_ context.Context, in priceTag) (priceTag, error) {
		m.prices.Store(in.Item, in.Price)
		return in, nil
	}
	restore := func(_ context.Context, _, _, before priceTag) error {
		m.prices.Store(before.Item, before.Price)
		return nil
	}
	tool := expect.Must(helve.Func(helve.Definition{Name: "set_price", Risk: helve.R3}, set, helve.WithBefore(read), helve.WithRestore(restore)))
	expect.OK(t, m.reg.Add(tool))
	return m
}

func (m *showroom) price(item string) int {
	price, _ := m.prices.LoadOrStore(item, firstPrice)
	return price.(int)
}

func (m *showroom) token(user string, role access.Role, tenant string, groups ...string) string {
	token := access.Token{User: user, Role: role, Groups: groups, Attributes: map[string]string{"tenant": tenant}}
	_, secret, err := access.Tokens{Governor: m.gov}.Create(m.t.Context(), token, teamOperator)
	expect.OK(m.t, err)
	return secret
}

func (m *showroom) person(token string) helve.Principal {
	signIn := &shop{t: m.t, authenticator: access.Authenticator{Tokens: access.Tokens{Governor: m.gov}}}
	return signIn.principal(account{Token: token})
}

func (m *showroom) setPrice(by helve.Principal, item string, price int) helve.Result {
	call := helve.Call{Name: "set_price", Arguments: fmt.Appendf(nil, `{"item":%q,"price":%d}`, item, price)}
	return m.reg.Call(helve.WithPrincipal(m.t.Context(), by), call)
}

// ends waits for an operation that has just been decided, and checks how it ends.
func (m *showroom) ends(op govern.Operation, want govern.State) {
	m.t.Helper()
	expect.Equal(m.t, expect.Must(m.gov.Wait(m.t.Context(), op.ID)).State, want)
}

// edit makes a call that its own principal approves, and returns its operation's id.
func (m *showroom) edit(by helve.Principal, item string, price int) string {
	id := m.setPrice(by, item, price).Operation
	m.ends(expect.Must(m.gov.Approve(m.t.Context(), id, by)), govern.Succeeded)
	return id
}

func (m *showroom) connections() *connection.Manager {
	return connection.NewManager(ledger.Of(m.gov), "https://helve.example")
}

// fillTeamDatabase writes the history to an empty database, and closes it.
func fillTeamDatabase(t *testing.T, database string) teamNotes {
	ctx := t.Context()
	notes := teamNotes{Key: strings.Repeat("current ", 4), OldKey: strings.Repeat("earlier ", 4)}
	m := openShowroom(t, database, notes.OldKey)
	notes.Ann = m.token("ann@example.com", access.User, "north")
	notes.Bob = m.token("bob@example.com", access.User, "north")
	notes.Lead = m.token("lee@example.com", access.User, "north", "leads")
	notes.Stranger = m.token("sam@example.com", access.Admin, "south", "leads")
	ann := m.person(notes.Ann)

	m.edit(ann, "stool", 11)
	expect.Equal(t, expect.Must(m.gov.Prune(ctx, time.Now(), teamOperator)).Operations, 1)
	m.edit(m.person(m.token(erasedUser, access.User, "north")), "shelf", 11)
	expect.Equal(t, expect.Must(m.gov.Erase(ctx, erasedUser, teamOperator)).Operations, 1)

	notes.Edited = m.edit(ann, "lamp", 12)
	notes.Revised = m.setPrice(ann, "desk", 5000).Operation
	notes.Pending = expect.Must(m.gov.Revise(ctx, notes.Revised, ann, []byte(`{"item":"desk","price":500}`))).ID
	notes.UndoJob = expect.Must(m.gov.UndoAll(ctx, []string{m.edit(ann, "sofa", 13)}, ann))
	steps := expect.Must(m.gov.UndoReport(ctx, notes.UndoJob))
	expect.Equal(t, expect.Must(access.WaitForJob(ctx, m.gov, steps)), true)
	m.grantForGood(m.person(notes.Bob))
	expect.OK(t, m.connections().SaveKey(ctx, ann, helpdesk, pastedKey))
	notes.Head = expect.Must(m.gov.Verify(ctx))
	expect.OK(t, m.gov.Close())

	m = openShowroom(t, database, notes.Key, govern.WithPreviousKeys([]byte(notes.OldKey)))
	expect.OK(t, m.gov.RotateKey(ctx, teamOperator))
	expect.OK(t, m.gov.Close())
	return notes
}

// grantForGood lets someone's next call run unasked. A grant lasts a week at most, so the
// one that the governor makes is copied with a later end, and then revoked.
func (m *showroom) grantForGood(by helve.Principal) {
	ctx := m.t.Context()
	op := expect.Must(m.gov.ApproveAndGrant(ctx, m.setPrice(by, "chair", 11).Operation, by, time.Hour, 1))
	m.ends(op, govern.Succeeded)

	l := ledger.Of(m.gov)
	made := expect.Must(l.DB.Credential(ctx, store.Grants, op.Granted))
	var stored json.RawMessage
	expect.OK(m.t, l.OpenDocument(ctx, made, &stored))
	id := made.ID + "copy"
	end := time.Now().Add(fixtureLife).Truncate(time.Second)
	document := jsontree.MustParse(string(stored))
	document.Set("id", jsontree.NewString(id))
	document.Set("expiresAt", jsontree.NewString(end.Format(time.RFC3339)))
	row := store.Credential{Kind: store.Grants, ID: id, Hash: id, Principal: made.Principal, Parent: made.Parent, ExpiresAt: end.UnixMicro()}
	expect.OK(m.t, l.Write(ctx, func(t *ledger.Txn) error {
		t.SaveDocument(row, document)
		return nil
	}))
	expect.OK(m.t, m.gov.RevokeGrant(ctx, made.ID, by))
}
