package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// Limits on the agent tokens that people make for themselves.
const (
	MaxAgentTokens    = 20
	MaxAgentTokenDays = 90
	maxLabel          = 100
	maxSelector       = 1000
)

// ErrNoToken is the error of a token that does not exist, or that the caller may not revoke.
var ErrNoToken = errors.New("there is no such token, or it is not yours to revoke")

// RequestError says what is wrong with a request for a token.
type RequestError struct{ error }

// AgentTokenRequest is what a person may choose about their agent's token.
type AgentTokenRequest struct {
	Label string
	// Selector is only for someone who has none. Anyone else passes on their own.
	Selector string
	Days     int
}

// token returns what a person's request comes to.
func (r AgentTokenRequest) token(maker Caller) (Token, error) {
	switch {
	case !maker.IsPerson():
		return Token{}, errors.New("only a person can make a token")
	case r.Days < 1 || r.Days > MaxAgentTokenDays:
		return Token{}, fmt.Errorf("a token lasts from 1 to %d days", MaxAgentTokenDays)
	case len(r.Label) > maxLabel || !isPlain(r.Label):
		return Token{}, fmt.Errorf("a label is one line of up to %d bytes", maxLabel)
	case len(r.Selector) > maxSelector:
		return Token{}, fmt.Errorf("a selector has up to %d bytes", maxSelector)
	case r.Selector != "" && maker.Selector != "":
		return Token{}, errors.New("you are limited to some tools, and your agent gets the same limit")
	}
	t := Token{
		User: maker.ID, Role: Agent, Label: r.Label, Selector: cmp.Or(maker.Selector, r.Selector),
		Groups: maker.Groups, Attributes: maker.Attributes, ExpiresAt: time.Now().AddDate(0, 0, r.Days),
	}
	return t, t.check()
}

// CreateAgentToken makes a token for a person's own agent, and returns its secret. If they
// came with one of Helve's tokens, the new one ends no later than that.
func (ts Tokens) CreateAgentToken(ctx context.Context, maker Caller, r AgentTokenRequest) (secret string, _ error) {
	token, err := r.token(maker)
	if err != nil {
		return "", RequestError{err}
	}
	c, secret := newCredential(store.Tokens, tokenPrefix, token)
	c.Parent = maker.Via
	err = ts.ledger().Write(ctx, func(t *ledger.Txn) error {
		held, err := ts.live(t.Context, store.Tokens, ts.Colleague(maker, maker.ID))
		if err != nil {
			return err
		}
		if strings.HasPrefix(maker.Via, idPrefix) {
			i := slices.IndexFunc(held, func(c *ledger.Credential) bool { return c.ID == maker.Via })
			if i < 0 {
				return RequestError{ErrUnauthenticated}
			}
			if held[i].ExpiresAt != 0 {
				c.ExpiresAt = min(c.ExpiresAt, held[i].ExpiresAt)
			}
			// Saving the maker's token again makes this write conflict with its revocation.
			t.SaveCredential(*held[i])
		}
		agents := slices.DeleteFunc(held, func(c *ledger.Credential) bool { return Role(c.Role) != Agent })
		if len(agents) >= MaxAgentTokens {
			return RequestError{fmt.Errorf("you have %d agent tokens, which is the limit; revoke one first", MaxAgentTokens)}
		}
		if len(agents) > 0 {
			// Likewise, requests that come together conflict here, and count again.
			t.SaveCredential(*agents[0])
		}
		t.SaveCredential(c)
		t.Note(maker.Principal(), "ok", fmt.Sprintf("created %s, a token for %s as %s", c.ID, token.User, token.Role))
		return nil
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// TokensOf returns those of a user's live tokens that the caller may see and revoke: their
// own agents', or for an admin all.
func (ts Tokens) TokensOf(ctx context.Context, c Caller, user string) ([]Token, error) {
	if user == "" || !c.IsPerson() {
		return nil, nil
	}
	held, err := ts.live(ctx, store.Tokens, ts.Colleague(c, user))
	var tokens []Token
	for _, token := range held {
		isOwnAgent := user == c.ID && Role(token.Role) == Agent
		isInReach := c.Selector == "" || c.Selector == token.Selector
		if c.ManagesPeople() || isOwnAgent && isInReach {
			tokens = append(tokens, describe(token))
		}
	}
	return tokens, err
}

// RevokeAs revokes one of the [Tokens.TokensOf] a user.
func (ts Tokens) RevokeAs(ctx context.Context, c Caller, user, id string) error {
	tokens, err := ts.TokensOf(ctx, c, user)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(tokens, func(t Token) bool { return t.ID == id }) {
		return ErrNoToken
	}
	return ts.Revoke(ctx, id, c.Principal())
}
