package connection

import (
	"context"
	"errors"
	"time"

	"golang.org/x/oauth2"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// row is a connection as it was read. It may not be stored yet.
type row struct {
	stored store.Credential
	document
}

// document is what is sealed in a row. Its keys are part of the storage format.
type document struct {
	Account account `json:"account,omitzero"`
	Attempt attempt `json:"attempt,omitzero"`
}

// account is a person's credentials.
type account struct {
	// ID is new each time that the person connects.
	ID          string    `json:"id"`
	Destination string    `json:"destination"`
	Since       time.Time `json:"since"`

	// Secret is the key or the access token. It is "" once the provider has refused a refresh.
	Secret       string    `json:"secret,omitempty"`
	RefreshToken string    `json:"refreshToken,omitempty"`
	RefreshAt    time.Time `json:"refreshAt,omitzero"`
	ExpiresAt    time.Time `json:"expiresAt,omitzero"`
	// AuthStyle is the way in which the provider took the client's secret.
	AuthStyle oauth2.AuthStyle `json:"authStyle,omitempty"`

	// Refreshes counts those that have succeeded.
	Refreshes int `json:"refreshes,omitempty"`
	// Claim names the refresh that is under way. Others wait for it until ClaimedUntil.
	Claim        string    `json:"claim,omitempty"`
	ClaimedUntil time.Time `json:"claimedUntil,omitzero"`
}

// attempt is an authorization that the person has been sent to the provider for.
type attempt struct {
	State       string    `json:"state"`
	Verifier    string    `json:"verifier"`
	Destination string    `json:"destination"`
	ExpiresAt   time.Time `json:"expiresAt"`
	Used        bool      `json:"used,omitempty"`
}

func hasPassed(t time.Time) bool { return !t.IsZero() && !time.Now().Before(t) }

func (a account) state(s *Source) State {
	switch {
	case a.ID == "":
		return Absent
	case a.Destination != s.destination():
		return Moved
	case a.Secret == "", a.RefreshToken == "" && hasPassed(a.ExpiresAt):
		return Expired
	}
	return Connected
}

func (a account) needsRefresh() bool { return a.RefreshToken != "" && hasPassed(a.RefreshAt) }

func (a account) isClaimed() bool { return time.Now().Before(a.ClaimedUntil) }

// hasTokensOf reports whether no one has connected or refreshed since an earlier reading.
func (a account) hasTokensOf(earlier account) bool {
	return a.ID == earlier.ID && a.Refreshes == earlier.Refreshes
}

// read returns a person's row. One that was forged counts as empty, so they can connect again.
func (m *Manager) read(ctx context.Context, p helve.Principal, s *Source) (*row, error) {
	id := digest(m.ledger.Tenant(p), p.ID, s.Name)
	stored, err := m.ledger.DB.Credential(ctx, store.Connections, id)
	if err != nil {
		return nil, err
	}
	if stored == nil {
		return &row{stored: store.Credential{Kind: store.Connections, ID: id, Hash: id, Principal: p.ID}}, nil
	}
	r := &row{stored: *stored}
	err = m.ledger.OpenDocument(ctx, stored, &r.document)
	if errors.Is(err, keyring.ErrNotAuthentic) {
		m.log.WarnContext(ctx, "helve: a connection has been changed in the database, and is not used", "source", s.Name, "user", p.ID)
		return r, nil
	}
	return r, err
}

// change reads a row and commits what edit makes of it. If the row has changed in between,
// edit is called again.
func (m *Manager) change(ctx context.Context, p helve.Principal, s *Source, edit func(*ledger.Txn, *row) error) error {
	return m.ledger.Write(ctx, func(t *ledger.Txn) error {
		r, err := m.read(t.Context, p, s)
		if err != nil {
			return err
		}
		return edit(t, r)
	})
}

func (r *row) save(t *ledger.Txn) { t.SaveDocument(r.stored, r.document) }
