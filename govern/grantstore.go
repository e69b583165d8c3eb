package govern

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// grant is a Grant with what the governor keeps beside it. What marshals is sealed, and is
// part of the storage format.
type grant struct {
	Grant
	// Granter is the person as they were when they gave it.
	Granter helve.Principal `json:"granter"`
	// Fingerprint is the tool's, and Approvers are those of the operation that it came with.
	Fingerprint string   `json:"fingerprint"`
	Approvers   []string `json:"approvers,omitempty"`
	Ended       bool     `json:"ended,omitempty"`

	row store.Credential
}

// unsealGrant returns nil for a row that is nil or forged.
func (g *Governor) unsealGrant(ctx context.Context, row *store.Credential) (*grant, error) {
	if row == nil {
		return nil, nil
	}
	gr := &grant{row: *row}
	err := g.ledger.OpenDocument(ctx, row, gr)
	if errors.Is(err, keyring.ErrNotAuthentic) {
		return nil, nil
	}
	return gr, err
}

// loadGrant returns nil if there is no such grant.
func (g *Governor) loadGrant(ctx context.Context, id string) (*grant, error) {
	row, err := g.db.Credential(ctx, store.Grants, id)
	if err != nil {
		return nil, err
	}
	return g.unsealGrant(ctx, row)
}

// openGrants returns the grants that have neither expired nor been ended, oldest first: those
// for one principal, or with "" all.
func (g *Governor) openGrants(ctx context.Context, principal string) (grants []*grant, err error) {
	var rows []*store.Credential
	if principal == "" {
		rows, err = g.db.Credentials(ctx, store.Grants)
	} else {
		rows, err = g.db.CredentialsOf(ctx, store.Grants, principal)
	}
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		gr, err := g.unsealGrant(ctx, row)
		if err != nil {
			return nil, err
		}
		if gr != nil && !gr.Ended && time.Now().Before(gr.ExpiresAt) {
			grants = append(grants, gr)
		}
	}
	slices.SortFunc(grants, func(a, b *grant) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return grants, nil
}

func (t *txn) createGrant(gr *grant) {
	row := store.Credential{
		Kind:      store.Grants,
		ID:        gr.ID,
		Hash:      gr.ID,
		Principal: gr.Principal,
		Parent:    store.Clean(gr.Granter.Attributes[Via]),
		ExpiresAt: gr.ExpiresAt.UnixMicro(),
	}
	t.DeleteExpiredCredentials(store.Grants, t.Now.UnixMicro())
	t.SaveDocument(row, gr)
}

// endGrant changes the row rather than deleting it, so that it conflicts with a use at the same moment.
func (t *txn) endGrant(gr *grant, by helve.Principal, why string) {
	gr.Ended = true
	t.SaveDocument(gr.row, gr)
	r := Record{Kind: KindDecision, Outcome: "revoked", Actor: ledger.Actor(by), Principal: gr.Principal, Tool: gr.Tool, Detail: "the grant " + gr.ID + " has ended: " + why}
	t.Record(r.row())
}

// eraseGrantsBy deletes the grants that a user gave.
func (g *Governor) eraseGrantsBy(t *ledger.Txn, user string) error {
	rows, err := g.db.Credentials(t.Context, store.Grants)
	if err != nil {
		return err
	}
	for _, row := range rows {
		gr, err := g.unsealGrant(t.Context, row)
		if err != nil {
			return err
		}
		if gr != nil && gr.By == user {
			t.DeleteCredential(store.Grants, row.Hash)
		}
	}
	return nil
}
