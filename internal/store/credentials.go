package store

import (
	"context"
	"database/sql"
	"strconv"
)

// CredentialKind is the table of one kind of credential.
type CredentialKind string

// The kinds of credential.
const (
	Tokens      CredentialKind = "helve_access_tokens"
	Sessions    CredentialKind = "helve_sessions"
	Grants      CredentialKind = "helve_grants"
	Connections CredentialKind = "helve_connections"
)

// CredentialKinds lists them all, for erasure and rotation.
var CredentialKinds = []CredentialKind{Tokens, Sessions, Grants, Connections}

// Credential is a row of any of those tables.
type Credential struct {
	Kind                        CredentialKind
	ID, Hash, Principal, Parent string
	ExpiresAt                   int64
	Sealed                      Sealed
}

// Binding returns what is authenticated along with the sealed document.
func (c Credential) Binding() []string {
	return []string{string(c.Kind), c.ID, c.Hash, c.Principal, c.Parent, strconv.FormatInt(c.ExpiresAt, 10)}
}

const credentialColumns = "id, hash, principal, parent, expires_at, generation, sealed" // #nosec G101 -- the names of columns

func (db *DB) credentials(ctx context.Context, kind CredentialKind, condition string, args ...any) ([]*Credential, error) {
	scan := func(rows *sql.Rows) (*Credential, error) {
		c := &Credential{Kind: kind}
		return c, rows.Scan(&c.ID, &c.Hash, &c.Principal, &c.Parent, &c.ExpiresAt, &c.Sealed.Generation, &c.Sealed.Data)
	}
	return query(ctx, db, scan, "SELECT "+credentialColumns+" FROM "+string(kind)+" "+condition, args...)
}

// Credentials returns all of a kind.
func (db *DB) Credentials(ctx context.Context, kind CredentialKind) ([]*Credential, error) {
	return db.credentials(ctx, kind, "")
}

// CredentialsOf returns those of a principal.
func (db *DB) CredentialsOf(ctx context.Context, kind CredentialKind, principal string) ([]*Credential, error) {
	return db.credentials(ctx, kind, "WHERE principal = $1", Clean(principal))
}

// Credential returns the one with an id, or nil.
func (db *DB) Credential(ctx context.Context, kind CredentialKind, id string) (*Credential, error) {
	return first(db.credentials(ctx, kind, "WHERE id = $1", Clean(id)))
}

// CredentialWithHash returns the one whose secret has a hash, or nil.
func (db *DB) CredentialWithHash(ctx context.Context, kind CredentialKind, hash string) (*Credential, error) {
	return first(db.credentials(ctx, kind, "WHERE hash = $1", hash))
}

// InsertCredential adds a credential.
func (c *Change) InsertCredential(row Credential) {
	c.exec("INSERT INTO "+string(row.Kind)+" ("+credentialColumns+") VALUES ($1, $2, $3, $4, $5, $6, $7)",
		row.ID, row.Hash, row.Principal, row.Parent, row.ExpiresAt, row.Sealed.Generation, row.Sealed.Data)
}

// UpdateCredential replaces a credential's document, unless that has changed since it was read.
func (c *Change) UpdateCredential(read Credential, sealed Sealed) {
	c.require("UPDATE "+string(read.Kind)+" SET generation = $3, sealed = $4 WHERE id = $1 AND sealed = $2",
		read.ID, read.Sealed.Data, sealed.Generation, sealed.Data)
}

// DeleteCredential deletes the credential whose secret has a hash.
func (c *Change) DeleteCredential(kind CredentialKind, hash string) {
	c.exec("DELETE FROM "+string(kind)+" WHERE hash = $1", hash)
}

// DeleteCredentialsMadeWith deletes those that have a parent.
func (c *Change) DeleteCredentialsMadeWith(kind CredentialKind, parent string) {
	c.exec("DELETE FROM "+string(kind)+" WHERE parent = $1", parent)
}

// DeleteCredentialsOf deletes those of a principal.
func (c *Change) DeleteCredentialsOf(kind CredentialKind, principal string) {
	c.exec("DELETE FROM "+string(kind)+" WHERE principal = $1", principal)
}

// DeleteExpiredCredentials deletes those that expired before a time.
func (c *Change) DeleteExpiredCredentials(kind CredentialKind, before int64) {
	expired := "SELECT id FROM " + string(kind) + " WHERE expires_at > 0 AND expires_at < $1" + c.db.skipLocked()
	c.exec("DELETE FROM "+string(kind)+" WHERE id IN ("+expired+")", before)
}
