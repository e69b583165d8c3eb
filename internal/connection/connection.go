// Package connection keeps each person's own credentials for sources: a key that they
// pasted, or the tokens of an OAuth provider.
//
// A connection is one sealed row for a tenant, a user and a source. Every change to it is
// a conditional update, so any replica can take any step, and none holds a lock.
package connection

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/headertemplate"
	"github.com/helve/helve/internal/ledger"
)

// Source is a source to which each person connects their own account.
type Source struct {
	Name string
	// Header carries the credential.
	Header string
	// OAuth is nil if people paste a key. Its RedirectURL is not used.
	OAuth *oauth2.Config
	// Addresses say where requests go.
	Addresses []string
}

// destination identifies all who are sent the source's credentials. A credential is used
// only while that is as it was when the person connected.
func (s *Source) destination() string {
	parts := append([]string{strings.ToLower(s.Header)}, s.Addresses...)
	if s.OAuth != nil {
		parts = append(parts, s.OAuth.Endpoint.TokenURL, s.OAuth.ClientID)
	}
	return digest(parts...)
}

func digest(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return hex.EncodeToString(sum[:])
}

// Manager connects people, and gives out their credentials. It is safe for concurrent use.
type Manager struct {
	ledger  ledger.Governed
	url     string
	log     *slog.Logger
	sources atomic.Pointer[[]*Source]
}

// NewManager returns a manager whose links lead to the gateway at a URL.
func NewManager(l ledger.Governed, gatewayURL string) *Manager {
	m := &Manager{ledger: l, url: strings.TrimSuffix(gatewayURL, "/"), log: slog.Default()}
	m.SetSources(nil)
	return m
}

// SetSources replaces the sources that people are offered.
func (m *Manager) SetSources(sources []*Source) { m.sources.Store(&sources) }

// Sources returns those that people are offered. A nil manager has none.
func (m *Manager) Sources() []*Source {
	if m == nil {
		return nil
	}
	return *m.sources.Load()
}

// Link returns the page on which a person connects. It grants nothing: the page acts for
// whoever is signed in, and the link only lets it tell someone else that it is not theirs.
func (m *Manager) Link(p helve.Principal, s *Source) string {
	return m.url + "/connections/" + s.Name + "?for=" + m.tag(p, s)
}

// IsLinkFor reports whether the "for" of a link is a person's.
func (m *Manager) IsLinkFor(p helve.Principal, s *Source, tag string) bool {
	return equal(tag, m.tag(p, s))
}

func (m *Manager) tag(p helve.Principal, s *Source) string {
	return fmt.Sprintf("%.24s", m.ledger.Keys.Ring().Digest("connection link", m.ledger.Tenant(p), p.ID, s.Name))
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// State is how a person stands with a source.
type State string

// The states.
const (
	Absent    State = "absent"
	Connected State = "connected"
	// Expired says that the provider no longer accepts the connection.
	Expired State = "expired"
	// Moved says that the source's address or client has changed since the person connected.
	Moved State = "moved"
)

// Status is what a person is shown of a connection.
type Status struct {
	State State
	Since time.Time
}

// Status returns how a person stands with a source.
func (m *Manager) Status(ctx context.Context, p helve.Principal, s *Source) (Status, error) {
	r, err := m.read(ctx, p, s)
	if err != nil {
		return Status{}, err
	}
	return Status{State: r.Account.state(s), Since: r.Account.Since}, nil
}

// Refusal is an error whose words are meant for the person who is connecting.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// A shorter key could not be removed from a backend's answers without garbling them.
const (
	minKey = 4
	maxKey = 8192
)

// SaveKey connects a person with a key that they pasted.
func (m *Manager) SaveKey(ctx context.Context, p helve.Principal, s *Source, key string) error {
	key = strings.TrimSpace(key)
	switch {
	case s.OAuth != nil:
		return Refusal("this source takes no key")
	case len(key) < minKey || len(key) > maxKey || !headertemplate.Fits(key):
		return Refusal(fmt.Sprintf("a key is one line of %d to %d characters", minKey, maxKey))
	}
	return m.change(ctx, p, s, func(t *ledger.Txn, r *row) error {
		r.connect(t, p, s, account{Secret: key})
		return nil
	})
}

// connect puts a new account in the place of any earlier one.
func (r *row) connect(t *ledger.Txn, p helve.Principal, s *Source, a account) {
	a.ID = rand.Text()
	a.Destination = s.destination()
	a.Since = t.Now
	r.document = document{Account: a}
	r.save(t)
	t.Note(p, "connected", "connected their account to the source "+s.Name)
}

// Disconnect forgets a person's credentials, and any try at connecting that is under way.
func (m *Manager) Disconnect(ctx context.Context, p helve.Principal, s *Source) error {
	return m.change(ctx, p, s, func(t *ledger.Txn, r *row) error {
		t.DeleteCredential(r.stored.Kind, r.stored.Hash)
		if r.Account.ID != "" {
			t.Note(p, "disconnected", "disconnected their account from the source "+s.Name)
		}
		return nil
	})
}

// notConnectedError says that a call cannot run until its person connects.
type notConnectedError struct{ error }

func (notConnectedError) Is(target error) bool { return target == change.ErrNotConnected }

func (m *Manager) notConnected(p helve.Principal, s *Source, state State) error {
	why := "the user has not connected their account to " + s.Name
	switch state {
	case Expired:
		why = "the user's connection to " + s.Name + " has expired or was revoked, so they must connect again"
	case Moved:
		why = "the settings of " + s.Name + " have changed, so the user must connect again"
	}
	return notConnectedError{fmt.Errorf("%s. Ask them to open %s and then make the call again", why, m.Link(p, s))}
}
