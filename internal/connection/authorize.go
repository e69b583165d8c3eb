package connection

import (
	"context"
	"crypto/rand"
	"net/url"
	"time"

	"golang.org/x/oauth2"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
)

// attemptLife is how long a person may stay at the provider.
const attemptLife = 10 * time.Minute

const errNoAttempt = Refusal("this answer from the provider is not for a connection that you started, has expired or was used already. Nothing was connected")

// client returns a source's OAuth client. Each source has a callback of its own, so that
// one provider's code is never sent to another.
func (m *Manager) client(s *Source) oauth2.Config {
	client := *s.OAuth
	client.RedirectURL = m.url + "/connections/" + s.Name + "/callback"
	return client
}

// Begin returns the provider's page on which a person agrees to connect. An earlier
// connection works until this one is finished.
func (m *Manager) Begin(ctx context.Context, p helve.Principal, s *Source) (string, error) {
	a := attempt{State: rand.Text(), Verifier: oauth2.GenerateVerifier(), Destination: s.destination(), ExpiresAt: time.Now().Add(attemptLife)}
	err := m.change(ctx, p, s, func(t *ledger.Txn, r *row) error {
		r.Attempt = a
		r.save(t)
		return nil
	})
	if err != nil {
		return "", err
	}
	client := m.client(s)
	return client.AuthCodeURL(a.State, oauth2.S256ChallengeOption(a.Verifier)), nil
}

// Finish connects a person, given the query with which the provider sent them back. The
// state is looked for only in their own row, so no one else's callback is accepted.
func (m *Manager) Finish(ctx context.Context, p helve.Principal, s *Source, callback url.Values) error {
	a, err := m.useAttempt(ctx, p, s, callback.Get("state"))
	if err != nil {
		return err
	}
	if callback.Has("error") || callback.Get("code") == "" {
		return Refusal("the provider did not give access" + knownCode(callback.Get("error")) + ". Nothing was connected")
	}
	granted, err := exchange(ctx, m.client(s), callback.Get("code"), a.Verifier)
	if err != nil {
		m.log.WarnContext(ctx, "helve: a person could not be connected", "source", s.Name, "user", p.ID, "error", err)
		return Refusal(err.Error() + ". Nothing was connected")
	}
	return m.change(ctx, p, s, func(t *ledger.Txn, r *row) error {
		if r.Attempt.State != a.State { // they have disconnected, or begun again
			return errNoAttempt
		}
		r.connect(t, p, s, granted)
		return nil
	})
}

// useAttempt returns the attempt that has a state, and makes sure that it is returned only once.
func (m *Manager) useAttempt(ctx context.Context, p helve.Principal, s *Source, state string) (a attempt, _ error) {
	err := m.change(ctx, p, s, func(t *ledger.Txn, r *row) error {
		a = r.Attempt
		if a.State == "" || !equal(a.State, state) || a.Used || hasPassed(a.ExpiresAt) || a.Destination != s.destination() {
			return errNoAttempt
		}
		r.Attempt.Used = true
		r.save(t)
		return nil
	})
	return a, err
}
