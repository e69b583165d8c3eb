package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/selector"
	"github.com/helve/helve/internal/store"
)

// Token describes a token. Only a hash of its secret is stored.
type Token struct {
	ID                              string
	User                            string
	Role                            Role
	Label, Selector                 string
	Groups                          []string
	Attributes                      map[string]string
	CreatedAt, ExpiresAt, RevokedAt time.Time
}

// How ids and secrets begin.
const (
	idPrefix      = ledger.TokenPrefix
	tokenPrefix   = "hlv_"
	sessionPrefix = "hls_"
)

// Tokens keeps tokens in a governor's database.
type Tokens struct{ Governor *govern.Governor }

func (ts Tokens) ledger() ledger.Governed { return ledger.Of(ts.Governor) }

func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (t Token) check() error {
	texts := t.User + t.Label + t.Selector
	switch {
	case strings.TrimSpace(t.User) != t.User, t.User == "", len(t.User) > 256, texts != store.Clean(texts):
		return errors.New("a token needs a user: plain text of up to 256 bytes, with no space around it")
	case !slices.Contains(Roles, t.Role):
		return fmt.Errorf("%q is not a role; use agent, user, approver, admin or monitor", t.Role)
	}
	_, err := selector.Parse(t.Selector)
	return err
}

// newCredential returns a credential that is yet to be stored, and its secret.
func newCredential(kind store.CredentialKind, prefix string, t Token) (_ ledger.Credential, secret string) {
	secret = prefix + rand.Text() + rand.Text()[:14]
	c := ledger.Credential{
		Credential: store.Credential{Kind: kind, ID: idPrefix + strings.ToLower(rand.Text()[:12]), Hash: hash(secret), Principal: t.User},
		Role:       string(t.Role),
		Label:      t.Label,
		Selector:   t.Selector,
		Groups:     t.Groups,
		Attributes: t.Attributes,
		CreatedAt:  time.Now().UTC().Truncate(time.Microsecond),
	}
	if !t.ExpiresAt.IsZero() {
		c.ExpiresAt = t.ExpiresAt.UnixMicro()
	}
	return c, secret
}

// Create makes a token, and returns its id and the secret that is never shown again.
func (ts Tokens) Create(ctx context.Context, t Token, by helve.Principal) (id, secret string, _ error) {
	return ts.create(ctx, t, by, false)
}

var errNotFirst = errors.New("there has been an admin before")

// CreateFirstAdmin makes a token for the user "admin", unless there has ever been an
// admin's token. Then it returns "".
func (ts Tokens) CreateFirstAdmin(ctx context.Context) (secret string, err error) {
	_, secret, err = ts.create(ctx, Token{User: "admin", Role: Admin, Label: "first run"}, helve.Principal{}, true)
	if errors.Is(err, errNotFirst) {
		return "", nil
	}
	return secret, err
}

func (ts Tokens) create(ctx context.Context, token Token, by helve.Principal, onlyFirst bool) (id, secret string, _ error) {
	if err := token.check(); err != nil {
		return "", "", err
	}
	l := ts.ledger()
	c, secret := newCredential(store.Tokens, tokenPrefix, token)
	err := l.Write(ctx, func(t *ledger.Txn) error {
		if onlyFirst {
			if had, err := l.DB.HasHadAdmin(t.Context); had || err != nil {
				return cmp.Or(err, errNotFirst)
			}
		}
		if token.Role == Admin {
			t.NoteAdmin(onlyFirst)
		}
		t.SaveCredential(c)
		t.Note(by, "ok", fmt.Sprintf("created %s, a token for %s as %s", c.ID, token.User, token.Role))
		return nil
	})
	if err != nil {
		return "", "", err
	}
	return c.ID, secret, nil
}

// List returns every token, oldest first. A row that was forged is no token.
func (ts Tokens) List(ctx context.Context) (tokens []Token, _ error) {
	l := ts.ledger()
	rows, err := l.DB.Credentials(ctx, store.Tokens)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		c, err := l.OpenCredential(ctx, row)
		if errors.Is(err, keyring.ErrNotAuthentic) {
			continue
		}
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, Token{
			ID: c.ID, User: c.Principal, Role: Role(c.Role), Label: c.Label, Selector: c.Selector, Groups: c.Groups, Attributes: c.Attributes,
			CreatedAt: c.CreatedAt, ExpiresAt: c.Expiry(), RevokedAt: c.RevokedAt,
		})
	}
	slices.SortFunc(tokens, func(a, b Token) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return tokens, nil
}

// Revoke ends a token and the console sessions opened with it, and cancels its operations
// that have not started, all in one transaction. It can be repeated.
func (ts Tokens) Revoke(ctx context.Context, id string, by helve.Principal) error {
	l := ts.ledger()
	return l.Write(ctx, func(t *ledger.Txn) error {
		row, err := l.DB.Credential(t.Context, store.Tokens, id)
		if err != nil || row == nil {
			return cmp.Or(err, errors.New("there is no token with that id, which starts with tok_"))
		}
		c, err := l.OpenCredential(t.Context, row)
		if err != nil {
			return err
		}
		if c.RevokedAt.IsZero() {
			c.RevokedAt = t.Now
			t.SaveCredential(*c)
		}
		t.DeleteCredentialsMadeWith(store.Sessions, id)
		t.Note(by, "ok", "revoked "+id)
		return l.Withdraw(t, ledger.Withdrawal{Credentials: []string{id}, By: by, Reason: "the token that it came with was revoked"})
	})
}

// find returns the live token or session that a secret belongs to.
func (ts Tokens) find(ctx context.Context, kind store.CredentialKind, secret string) (*ledger.Credential, error) {
	row, err := ts.ledger().DB.CredentialWithHash(ctx, kind, hash(secret))
	if err != nil {
		return nil, err
	}
	return ts.openLive(ctx, row)
}

// openLive gives ErrUnauthenticated for a row that is nil, forged, expired or revoked.
func (ts Tokens) openLive(ctx context.Context, row *store.Credential) (*ledger.Credential, error) {
	if row == nil {
		return nil, ErrUnauthenticated
	}
	c, err := ts.ledger().OpenCredential(ctx, row)
	if errors.Is(err, keyring.ErrNotAuthentic) || err == nil && !c.IsLive() {
		return nil, ErrUnauthenticated
	}
	return c, err
}
