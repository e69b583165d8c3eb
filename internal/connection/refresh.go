package connection

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
)

const (
	// claimLife is how long others wait for a refresh, before they take its process for dead.
	claimLife = providerTimeout + 5*time.Second
	pollEvery = 50 * time.Millisecond
	// saveTries is how often new tokens are offered to a database that is failing.
	saveTries = 5
)

// Credential is what a person's requests carry.
type Credential struct {
	// Value is that of the source's header.
	Value string
	// Account stays the same until the person connects again.
	Account string
}

// Credential returns that of the context's principal, refreshed if it is about to expire.
// Its errors are for the model, and hold no secret. A nil manager has no credentials.
func (m *Manager) Credential(ctx context.Context, s *Source) (Credential, error) {
	p, a, err := m.connected(ctx, s)
	if err == nil && a.needsRefresh() {
		a, err = m.refreshed(ctx, p, s, a)
	}
	if err != nil {
		return Credential{}, err
	}
	if s.OAuth == nil {
		return Credential{Value: a.Secret, Account: a.ID}, nil
	}
	return Credential{Value: "Bearer " + a.Secret, Account: a.ID}, nil
}

// Refused notes that a source has answered a credential's value with 401. If that is an
// OAuth token which can be refreshed, the next call of Credential refreshes it.
func (m *Manager) Refused(ctx context.Context, s *Source, value string) {
	p, ok := helve.PrincipalFrom(ctx)
	if !ok || m == nil || s.OAuth == nil {
		return
	}
	err := m.change(ctx, p, s, func(t *ledger.Txn, r *row) error {
		// Another call may have been refused first, and have replaced the token already.
		if equal(value, "Bearer "+r.Account.Secret) && r.Account.RefreshToken != "" && !r.Account.needsRefresh() {
			r.Account.RefreshAt = t.Now.Add(-time.Hour) // past on every replica's clock
			r.save(t)
		}
		return nil
	})
	if err != nil {
		_ = m.unavailable(ctx, s, err) // which logs it; the model reads the 401
	}
}

// connected returns the context's principal and their account, which may need a refresh.
func (m *Manager) connected(ctx context.Context, s *Source) (helve.Principal, account, error) {
	p, ok := helve.PrincipalFrom(ctx)
	switch {
	case !ok:
		return p, account{}, notConnectedError{fmt.Errorf("%s takes each person's own credentials, and this call has no principal", s.Name)}
	case m == nil:
		return p, account{}, notConnectedError{fmt.Errorf("%s takes each person's own credentials, which are in the gateway's database, and there is none here", s.Name)}
	}
	r, err := m.read(ctx, p, s)
	if err != nil {
		return p, account{}, m.unavailable(ctx, s, err)
	}
	if state := r.Account.state(s); state != Connected {
		return p, account{}, m.notConnected(p, s, state)
	}
	return p, r.Account, nil
}

// unavailable logs an error of the database, and returns what the model is told of it.
func (m *Manager) unavailable(ctx context.Context, s *Source, err error) error {
	if ctx.Err() == nil {
		m.log.ErrorContext(ctx, "helve: a connection could not be read or stored", "source", s.Name, "error", err)
	}
	return fmt.Errorf("the user's connection to %s could not be read or stored. Try again later", s.Name)
}

// refreshed returns an account once one refresh of it has ended, whoever made that.
func (m *Manager) refreshed(ctx context.Context, p helve.Principal, s *Source, stale account) (account, error) {
	// Two claims' lives are enough to take over from a dead process. A write that runs into
	// its timeout has an unknown outcome, so the wait also ends a little before that.
	limit := 2 * claimLife
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*9/10)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	cause := errors.New("the provider gave no new token")
	claim, err := m.claim(ctx, p, s, stale)
	for err == nil {
		if claim != "" {
			// The refresh outlives the call, since the provider may have used up the old token.
			done := make(chan error, 1)
			go func() { done <- m.refresh(context.WithoutCancel(ctx), p, s, stale, claim) }()
			select {
			case cause = <-done:
			case <-ctx.Done():
			}
		} else {
			select {
			case <-time.After(pollEvery):
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return account{}, fmt.Errorf("the user's token for %s was not refreshed in time. Try again", s.Name)
		}

		var now account
		_, now, err = m.connected(ctx, s)
		hasFailed := claim != "" || now.Claim == ""
		switch {
		case err != nil:
			return account{}, err
		case !now.hasTokensOf(stale), hasFailed && !hasPassed(now.ExpiresAt):
			return now, nil
		case hasFailed:
			return account{}, fmt.Errorf("the user's token for %s could not be refreshed: %w. They are still connected; try again later", s.Name, cause)
		case !now.isClaimed(): // its process has died
			claim, err = m.claim(ctx, p, s, stale)
		}
	}
	return account{}, m.unavailable(ctx, s, err)
}

// claim takes the right to refresh an account. It returns "" if another has that, or has used it.
func (m *Manager) claim(ctx context.Context, p helve.Principal, s *Source, stale account) (claim string, _ error) {
	err := m.change(ctx, p, s, func(t *ledger.Txn, r *row) error {
		claim = ""
		if !r.Account.hasTokensOf(stale) || !r.Account.needsRefresh() || r.Account.isClaimed() {
			return nil
		}
		claim = rand.Text()
		r.Account.Claim = claim
		r.Account.ClaimedUntil = t.Now.Add(claimLife)
		r.save(t)
		return nil
	})
	return claim, err
}

// refresh asks the provider for new tokens, and stores what came of that. It returns why
// the account may still have its old ones.
func (m *Manager) refresh(ctx context.Context, p helve.Principal, s *Source, stale account, claim string) error {
	fresh, failure := renew(ctx, m.client(s), stale)
	if failure != nil {
		m.log.WarnContext(ctx, "helve: a person's token could not be refreshed", "source", s.Name, "user", p.ID, "error", failure)
	}
	settle := func(t *ledger.Txn, r *row) error {
		switch {
		case !r.Account.hasTokensOf(stale):
			return nil // the person has disconnected, or has newer tokens
		case failure == nil:
			r.Account = fresh // even if the claim has run out, since these may be the only good tokens
		case r.Account.Claim != claim:
			return nil
		case errors.As(failure, new(refusedError)):
			r.Account.Secret = ""
			r.Account.RefreshToken = ""
			t.Note(p, "connection_expired", fmt.Sprintf("their connection to the source %s has ended: %v", s.Name, failure))
		}
		r.Account.Claim = ""
		r.Account.ClaimedUntil = time.Time{}
		r.save(t)
		return nil
	}
	err := m.change(ctx, p, s, settle)
	for try := 1; err != nil && try < saveTries; try++ {
		time.Sleep(time.Second)
		err = m.change(ctx, p, s, settle)
	}
	if err != nil {
		return m.unavailable(ctx, s, err)
	}
	return failure
}
