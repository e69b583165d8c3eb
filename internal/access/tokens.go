package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/selector"
	"github.com/helve/helve/internal/store"
)

// Token describes a token. Only a hash of its secret is stored.
type Token struct {
	ID                              string
	User                            string
	Role                            Role
	Label, Selector                 string
	CreatedAt, ExpiresAt, RevokedAt time.Time

	parent string
}

// The kinds of row, which are also how their secrets begin.
const (
	tokenKind   = "hlv_"
	sessionKind = "hls_"
)

// Tokens keeps tokens in a governor's database.
type Tokens struct{ Governor *govern.Governor }

func (ts Tokens) db() *store.DB { return store.Of(ts.Governor) }

func hash(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

func (t Token) check() error {
	switch {
	case strings.TrimSpace(t.User) != t.User || t.User == "" || len(t.User) > 256 || t.User+t.Label+t.Selector != store.Clean(t.User+t.Label+t.Selector):
		return errors.New("a token needs a user: plain text of up to 256 bytes, with no space around it")
	case !slices.Contains(Roles, t.Role):
		return fmt.Errorf("%q is not a role; use agent, user, approver, admin or monitor", t.Role)
	}
	_, err := selector.Parse(t.Selector)
	return err
}

func insert(ctx context.Context, tx *sql.Tx, kind string, t *Token) (secret string, _ error) {
	t.ID, secret = "tok_"+strings.ToLower(rand.Text()[:12]), kind+rand.Text()+rand.Text()[:14]
	_, err := tx.ExecContext(ctx, `INSERT INTO helve_tokens (id, hash, kind, parent, principal, role, label, selector, created_at, expires_at, revoked_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 0)`,
		t.ID, hash(secret), kind, t.parent, t.User, string(t.Role), t.Label, t.Selector, time.Now().UnixMicro(), micros(t.ExpiresAt))
	return secret, err
}

// Create makes a token, and returns its id and the secret that is never shown again.
func (ts Tokens) Create(ctx context.Context, t Token, by helve.Principal) (id, secret string, _ error) {
	return ts.create(ctx, t, by, false)
}

// CreateFirstAdmin makes a token for the user "admin", unless there has ever been an
// admin's token. Then it returns "".
func (ts Tokens) CreateFirstAdmin(ctx context.Context) (secret string, err error) {
	_, secret, err = ts.create(ctx, Token{User: "admin", Role: Admin, Label: "first run"}, helve.Principal{}, true)
	return secret, err
}

func (ts Tokens) create(ctx context.Context, t Token, by helve.Principal, onlyFirst bool) (id, secret string, _ error) {
	if err := t.check(); err != nil {
		return "", "", err
	}
	err := ts.db().Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		others, err := list(ctx, tx, new(store.Where).And("role = ? AND kind = ?", string(Admin), tokenKind))
		if err == nil && (!onlyFirst || others == nil) {
			secret, err = insert(ctx, tx, tokenKind, &t)
		}
		return err
	})
	if err == nil && secret != "" { // without its record, no one gets the secret
		err = ts.Governor.Note(ctx, by, fmt.Sprintf("created %s, a token for %s as %s", t.ID, t.User, t.Role))
	}
	if err != nil {
		return "", "", err
	}
	return t.ID, secret, nil
}

// List returns every token, oldest first.
func (ts Tokens) List(ctx context.Context) ([]Token, error) {
	return list(ctx, ts.db(), new(store.Where).Equal("kind", tokenKind))
}

func list(ctx context.Context, q store.Querier, where *store.Where) ([]Token, error) {
	return store.All(ctx, q, func(rows *sql.Rows) (t Token, err error) {
		var times [3]int64
		err = rows.Scan(&t.ID, &t.parent, &t.User, (*string)(&t.Role), &t.Label, &t.Selector, &times[0], &times[1], &times[2])
		for i, at := range []*time.Time{&t.CreatedAt, &t.ExpiresAt, &t.RevokedAt} {
			if times[i] != 0 {
				*at = time.UnixMicro(times[i]).UTC()
			}
		}
		return t, err
	}, `SELECT id, parent, principal, role, label, selector, created_at, expires_at, revoked_at FROM helve_tokens`+where.String()+` ORDER BY created_at`, where.Args...)
}

// Revoke ends a token and the console sessions opened with it, and calls off its
// operations that have not started. It can be repeated.
func (ts Tokens) Revoke(ctx context.Context, id string, by helve.Principal) error {
	err := ts.db().Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		found, err := list(ctx, tx, new(store.Where).And("id = ? AND kind = ?", store.Clean(id), tokenKind))
		if err != nil || found == nil {
			return cmp.Or(err, errors.New("there is no token with that id, which starts with tok_"))
		}
		_, err = tx.ExecContext(ctx, `UPDATE helve_tokens SET revoked_at = $1 WHERE (id = $2 OR parent = $2) AND revoked_at = 0`, time.Now().UnixMicro(), id)
		return err
	})
	if err != nil {
		return err
	}
	return errors.Join(ts.Governor.Note(ctx, by, "revoked "+id), ts.Governor.Withdraw(ctx, id, by, "the token that it came with was revoked"))
}

// find returns the live token or session that a secret belongs to.
func (ts Tokens) find(ctx context.Context, kind, secret string) (Token, error) {
	found, err := list(ctx, ts.db(), new(store.Where).And("hash = ? AND kind = ?", hash(secret), kind))
	if err != nil {
		return Token{}, err
	}
	if found == nil || !found[0].RevokedAt.IsZero() || !found[0].ExpiresAt.IsZero() && time.Now().After(found[0].ExpiresAt) {
		return Token{}, ErrUnauthenticated
	}
	return found[0], nil
}
