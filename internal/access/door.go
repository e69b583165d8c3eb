package access

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/helve/helve/internal/store"
)

// SessionLife is how long a console session lasts at most.
const SessionLife = 12 * time.Hour

// ErrNotAPerson is the error of a sign-in with a token that can decide nothing.
var ErrNotAPerson = errors.New("this token is an agent's or a monitor's, and cannot sign in")

// Door checks credentials.
type Door struct {
	Tokens
	// OIDC is nil unless an identity provider's tokens are accepted.
	OIDC *OIDC
}

// Bearer returns whom a request's Authorization header stands for.
func (d Door) Bearer(r *http.Request) (Caller, error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return Caller{}, ErrUnauthenticated
	}
	c, _, err := d.check(r.Context(), secret)
	return c, err
}

func (d Door) check(ctx context.Context, secret string) (_ Caller, expires time.Time, _ error) {
	switch secret = strings.TrimSpace(secret); {
	case strings.HasPrefix(secret, tokenKind):
		t, err := d.find(ctx, tokenKind, secret)
		return Caller{ID: t.User, Role: t.Role, Via: t.ID, Selector: t.Selector}, t.ExpiresAt, err
	case d.OIDC != nil && strings.Count(secret, ".") == 2:
		return d.OIDC.verify(ctx, secret)
	}
	return Caller{}, expires, ErrUnauthenticated
}

// SignIn opens a console session with a person's token, and returns the secret for its
// cookie. The session ends no later than the token.
func (d Door) SignIn(ctx context.Context, token string) (secret string, _ error) {
	c, expires, err := d.check(ctx, token)
	if err != nil {
		return "", err
	}
	if !c.IsPerson() {
		return "", ErrNotAPerson
	}
	if latest := time.Now().Add(SessionLife); expires.IsZero() || expires.After(latest) {
		expires = latest
	}
	groups, _ := json.Marshal(c.Groups)
	err = d.db().Write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		if _, err = tx.ExecContext(ctx, `DELETE FROM helve_tokens WHERE kind = $1 AND expires_at < $2`, sessionKind, time.Now().UnixMicro()); err != nil {
			return err
		}
		// The token may have been revoked since it was checked.
		if revoked, err := list(ctx, tx, new(store.Where).And("id = ? AND revoked_at > 0", c.Via)); err != nil || revoked != nil {
			return cmp.Or(err, ErrUnauthenticated)
		}
		secret, err = insert(ctx, tx, sessionKind, &Token{User: c.ID, Role: c.Role, Label: string(groups), Selector: c.Selector, ExpiresAt: expires, parent: c.Via})
		return err
	})
	if err != nil {
		return "", err
	}
	return secret, d.Governor.Note(ctx, c.Principal(), "signed in to the console")
}

// Session returns whom a session's secret stands for. Its label holds their groups.
func (d Door) Session(ctx context.Context, secret string) (Caller, error) {
	t, err := d.find(ctx, sessionKind, secret)
	if err != nil {
		return Caller{}, err
	}
	c := Caller{ID: t.User, Role: t.Role, Via: t.parent, Selector: t.Selector}
	err = json.Unmarshal([]byte(t.Label), &c.Groups)
	return c, err
}

// SignOut ends a session.
func (d Door) SignOut(ctx context.Context, secret string) error {
	return d.db().Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM helve_tokens WHERE hash = $1 AND kind = $2`, hash(secret), sessionKind)
		return err
	})
}
