package store

import (
	"context"
	"strconv"
)

// The names of the rows of helve_meta.
const (
	settingFormat     = "format"
	settingMigrating  = "migrating"  // present while the tables of format 1 are left
	settingFormat1Key = "key"        // format 1's check of the key
	settingKeyring    = "keyring"    // the keys, encrypted with the operator's key
	settingGeneration = "generation" // of the keys that new rows are sealed with
	settingHead       = "head"       // of the audit log
	settingPruned     = "pruned"     // how far the audit log has been pruned
	settingAdmin      = "admin"      // present once there has been an admin's token
)

const (
	selectSetting  = `SELECT value FROM helve_meta WHERE name = $1`
	upsertSetting  = `INSERT INTO helve_meta (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`
	replaceSetting = `UPDATE helve_meta SET value = $3 WHERE name = $1 AND value = $2`
	deleteSetting  = `DELETE FROM helve_meta WHERE name = $1`
)

// setting returns "" for one that is absent.
func (db *DB) setting(ctx context.Context, name string) (string, error) {
	return first(query(ctx, db, column[string], selectSetting, name))
}

// Keyring returns the keys as they are stored.
func (db *DB) Keyring(ctx context.Context) (string, error) { return db.setting(ctx, settingKeyring) }

// ReplaceKeyring stores the keys, if they are still as they were read. The change's signer
// has the new keys, and from then on only changes made with those are accepted.
func (c *Change) ReplaceKeyring(old, text string) {
	c.require(replaceSetting, settingKeyring, old, text)
	c.exec(upsertSetting, settingGeneration, strconv.FormatInt(c.signer.Generation(), 10))
	c.setsKeys = true
}

// Pruned returns the note of how far the audit log has been pruned, or "".
func (db *DB) Pruned(ctx context.Context) (string, error) { return db.setting(ctx, settingPruned) }

// ReplacePruned stores that note, if it is still as it was read.
func (c *Change) ReplacePruned(old, text string) { c.require(replaceSetting, settingPruned, old, text) }

// HasHadAdmin reports whether an admin's token was ever made.
func (db *DB) HasHadAdmin(ctx context.Context) (bool, error) {
	value, err := db.setting(ctx, settingAdmin)
	return value != "", err
}

// NoteAdmin notes that an admin's token was made. With onlyFirst, the change conflicts
// with any other that did so.
func (c *Change) NoteAdmin(onlyFirst bool) {
	if onlyFirst {
		c.exec(`INSERT INTO helve_meta (name, value) VALUES ($1, $2)`, settingAdmin, "created")
	} else {
		c.exec(upsertSetting, settingAdmin, "created")
	}
}
