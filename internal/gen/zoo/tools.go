package zoo

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/gen/zoo/foreign"
)

//go:generate go tool helvegen

// Echo returns its arguments, and keeps the last.
//
//helve:tool category=echo risk=R0 idempotent
//helve:meta owner="Sales Ops"
type Echo struct{ Last any }

// Numbers echoes numbers.
func (e *Echo) Numbers(in Numbers) Numbers { return keep(e, in) }

// Texts echoes texts.
//
//helve:tool priority=8 tags=a,b idempotent=false title="Echo texts"
//helve:meta ui:={"kind": "card"}
func (e *Echo) Texts(in *Texts) Texts { return keep(e, *in) }

// Shapes echoes containers.
func (e *Echo) Shapes(in Shapes) Shapes { return keep(e, in) }

// Tree echoes a tree.
func (e *Echo) Tree(in Node) *Node { return new(keep(e, in)) }

// Reset is no tool.
//
//helve:skip
func (e *Echo) Reset() { e.Last = nil }

func keep[T any](e *Echo, in T) T {
	e.Last = in
	return in
}

// GetCRMSummary summarises the customers
// that match.
//
//helve:tool risk=R1 timeout=90s return_direct
//helve:param keyword "what to look for" optional
//helve:param pageSize "how many" name=limit default=20 min=1 max=100
func GetCRMSummary(_ context.Context, keyword string, pageSize int, since *time.Time, tags ...string) (string, error) {
	if keyword == "fail" {
		return "", errors.New("no such customer")
	}
	return fmt.Sprintf("%s %d %v %s", keyword, pageSize, since != nil, strings.Join(tags, "+")), nil
}

// Ping does nothing.
//
//helve:tool
func Ping() {}

// Whoami names the principal and the call.
//
//helve:tool
func Whoami(ctx context.Context, by helve.Principal) string {
	call, _ := helve.CallFrom(ctx)
	return by.ID + " " + call.ID
}

// Draw returns an image.
//
//helve:tool
func Draw() helve.Content {
	return helve.Content{Kind: helve.KindImage, MIMEType: "image/png", Data: []byte("png")}
}

// Count counts up to n.
//
//helve:tool
func Count(n int) iter.Seq2[Extra, error] {
	return func(yield func(Extra, error) bool) {
		for i := 1; i <= n && yield(Extra{i}, nil); i++ { //nolint:revive // the condition does the work
		}
	}
}

// Double doubles a number.
//
//helve:tool convert=foreign.Show
func Double(n int) int { return 2 * n }

var _ = foreign.Show

// Ledger records what was booked and taken back.
type Ledger struct{ Log []string }

// Book books seats.
//
//helve:tool convert=receipt
//helve:undo Cancel
func (l *Ledger) Book(room string, seats int) (Page[time.Duration], error) {
	l.Log = append(l.Log, fmt.Sprint("book ", room, " ", seats))
	return Page[time.Duration]{Items: []time.Duration{time.Minute}}, nil
}

// Cancel takes a booking back.
func (l *Ledger) Cancel(_ context.Context, by helve.Principal, booked Page[time.Duration], seats int) error {
	l.Log = append(l.Log, fmt.Sprint("cancel ", by.ID, " ", booked.Items, " ", seats))
	return nil
}

func receipt(ctx context.Context, booked Page[time.Duration]) (Extra, error) {
	return Extra{len(booked.Items)}, ctx.Err()
}

// Credential has a field that only the model may see.
type Credential struct {
	Active bool   `json:"active" helve:"secret"`
	Name   string `json:"name"`
}

// Vault has the tools whose results hold secrets.
type Vault struct{ Revoked int }

// Issue makes a credential.
//
//helve:tool
//helve:undo Revoke
func (*Vault) Issue(_ Lease) Credential { return Credential{true, "a"} }

// Lease says how long a credential lasts.
type Lease struct {
	Days int `json:"days" helve:"max=30"`
}

// Revoke takes a credential back.
func (v *Vault) Revoke(_ Credential, lease Lease) { v.Revoked = lease.Days }

// List streams credentials, through a converter.
//
//helve:tool convert=credential
func (*Vault) List() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { yield("a", nil) }
}

func credential(name string) Credential { return Credential{true, name} }
