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
	idPrefix        = ledger.TokenPrefix
	sessionIDPrefix = "ses_"
	tokenPrefix     = "hlv_"
	sessionPrefix   = "hls_"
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
	case strings.TrimSpace(t.User) != t.User, t.User == "", len(t.User) > 256, !isPlain(t.User), texts != store.Clean(texts):
		return errors.New("a token needs a user: plain text of up to 256 bytes, with no space around it")
	case !slices.Contains(Roles, t.Role):
		return fmt.Errorf("%q is not a role; use agent, user, approver, admin or monitor", t.Role)
	case slices.Contains(t.Groups, ""):
		return errors.New("a group needs a name")
	}
	if err := checkProfile(t.Groups, t.Attributes); err != nil {
		return err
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

// authentic opens rows, and leaves out those that were forged.
func (ts Tokens) authentic(ctx context.Context, rows []*store.Credential) (opened []*ledger.Credential, _ error) {
	l := ts.ledger()
	for _, row := range rows {
		c, err := l.OpenCredential(ctx, row)
		if errors.Is(err, keyring.ErrNotAuthentic) {
			continue
		}
		if err != nil {
			return nil, err
		}
		opened = append(opened, c)
	}
	return opened, nil
}

// List returns every token, oldest first. A row that was forged is no token.
func (ts Tokens) List(ctx context.Context) (tokens []Token, _ error) {
	rows, err := ts.ledger().DB.Credentials(ctx, store.Tokens)
	if err != nil {
		return nil, err
	}
	opened, err := ts.authentic(ctx, rows)
	if err != nil {
		return nil, err
	}
	for _, c := range opened {
		tokens = append(tokens, describe(c))
	}
	slices.SortFunc(tokens, func(a, b Token) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return tokens, nil
}

func describe(c *ledger.Credential) Token {
	return Token{
		ID: c.ID, User: c.Principal, Role: Role(c.Role), Label: c.Label, Selector: c.Selector, Groups: c.Groups, Attributes: c.Attributes,
		CreatedAt: c.CreatedAt, ExpiresAt: c.Expiry(), RevokedAt: c.RevokedAt,
	}
}

// Revoke ends a token, and the console sessions and agent tokens made with it, and cancels
// their operations that have not started, all in one transaction. It can be repeated.
func (ts Tokens) Revoke(ctx context.Context, id string, by helve.Principal) error {
	l := ts.ledger()
	return l.Write(ctx, func(t *ledger.Txn) error {
		row, err := l.DB.Credential(t.Context, store.Tokens, id)
		if err != nil || row == nil {
			return cmp.Or(err, errors.New("there is no token with that id, which starts with tok_"))
		}
		if err := ts.markRevoked(t, row); err != nil {
			return err
		}
		children, err := ts.markChildrenRevoked(t, row)
		if err != nil {
			return err
		}
		t.DeleteCredentialsMadeWith(store.Sessions, id)
		t.Note(by, "ok", "revoked "+id)
		for _, child := range children {
			t.Note(by, "ok", "revoked "+child+", which was made with "+id)
		}
		return l.Withdraw(t, ledger.Withdrawal{Credentials: append(children, id), By: by, Reason: "the token that it came with was revoked"})
	})
}

func (ts Tokens) markRevoked(t *ledger.Txn, row *store.Credential) error {
	c, err := ts.ledger().OpenCredential(t.Context, row)
	if err == nil && c.RevokedAt.IsZero() {
		c.RevokedAt = t.Now
		t.SaveCredential(*c)
	}
	return err
}

// markChildrenRevoked ends the tokens that were made with one, and returns their ids.
func (ts Tokens) markChildrenRevoked(t *ledger.Txn, parent *store.Credential) (ids []string, _ error) {
	rows, err := ts.ledger().DB.CredentialsOf(t.Context, store.Tokens, parent.Principal)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if row.Parent != parent.ID {
			continue
		}
		err := ts.markRevoked(t, row)
		if errors.Is(err, keyring.ErrNotAuthentic) {
			continue
		}
		if err != nil {
			return nil, err
		}
		ids = append(ids, row.ID)
	}
	return ids, nil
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
