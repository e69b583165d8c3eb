package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// Credential is a token or a console session. What marshals is sealed, and is part of the
// storage format.
type Credential struct {
	store.Credential `json:"-"`

	Role     string   `json:"role"`
	Label    string   `json:"label,omitempty"`
	Selector string   `json:"selector,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	// Attributes become those of the principal.
	Attributes map[string]string `json:"attributes,omitempty"`

	CreatedAt time.Time `json:"createdAt"`
	RevokedAt time.Time `json:"revokedAt,omitzero"`
}

// Expiry returns the zero time for a credential that never expires.
func (c *Credential) Expiry() time.Time { return fromMicros(c.ExpiresAt) }

// IsLive reports whether the credential has neither expired nor been revoked.
func (c *Credential) IsLive() bool {
	return c.RevokedAt.IsZero() && (c.ExpiresAt == 0 || time.Now().Before(c.Expiry()))
}

func fromMicros(micros int64) time.Time {
	if micros == 0 {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}

// OpenCredential returns what a row holds, or keyring.ErrNotAuthentic if it was forged.
func (l *Ledger) OpenCredential(ctx context.Context, row *store.Credential) (*Credential, error) {
	c := &Credential{Credential: *row}
	if err := l.OpenDocument(ctx, row, c); err != nil {
		return nil, err
	}
	return c, nil
}

// TokenPrefix is how the id of a token begins.
const TokenPrefix = "tok_"

// Token returns the token that a principal's [Via] names, or nil if it names none. A row
// that was forged counts as a token that has been revoked.
func (l *Ledger) Token(ctx context.Context, via string) (*Credential, error) {
	if !strings.HasPrefix(via, TokenPrefix) {
		return nil, nil
	}
	row, err := l.DB.Credential(ctx, store.Tokens, via)
	if err != nil || row == nil {
		return nil, err
	}
	token, err := l.OpenCredential(ctx, row)
	if errors.Is(err, keyring.ErrNotAuthentic) {
		return &Credential{Credential: *row, RevokedAt: time.Now()}, nil
	}
	return token, err
}

// OpenDocument decodes the JSON that is sealed in a row of any kind of credential. It gives
// keyring.ErrNotAuthentic if the row was forged.
func (l *Ledger) OpenDocument(ctx context.Context, row *store.Credential, into any) error {
	text, err := l.Keys.Open(ctx, row.Binding(), row.Sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// SaveCredential stores a new credential, or changes one that was opened.
func (t *Txn) SaveCredential(c Credential) { t.SaveDocument(c.Credential, c) }

// SaveDocument seals JSON into a new row, or into one that was read. In that case the commit
// conflicts if the row has changed since.
func (t *Txn) SaveDocument(row store.Credential, document any) {
	text, _ := json.Marshal(document) // it is plain data
	sealed := t.Ring.Seal(row.Binding(), text)
	if row.Sealed.Data != nil {
		t.UpdateCredential(row, sealed)
		return
	}
	row.Sealed = sealed
	t.InsertCredential(row)
}

// MigrateCredentials seals a few of the tokens and sessions of format 1, and reports whether
// there were any.
func (l *Ledger) MigrateCredentials(t *Txn) (found bool, _ error) {
	tokens, err := l.DB.Format1Tokens(t.Context)
	for _, old := range tokens {
		c := Credential{
			Credential: store.Credential{Kind: store.Tokens, ID: old.ID, Hash: old.Hash, Principal: old.Principal, Parent: old.Parent, ExpiresAt: old.ExpiresAt},
			Role:       old.Role,
			Label:      old.Label,
			Selector:   old.Selector,
			CreatedAt:  fromMicros(old.CreatedAt),
			RevokedAt:  fromMicros(old.RevokedAt),
		}
		if old.Kind == "hls_" { // a session, whose label held the person's groups
			c.Kind = store.Sessions
			c.Label = ""
			if json.Unmarshal([]byte(old.Label), &c.Groups) != nil {
				c.RevokedAt = t.Now // format 1 refused it too
			}
		}
		t.DeleteFormat1Token(old.ID)
		t.SaveCredential(c)
	}
	return tokens != nil, err
}
