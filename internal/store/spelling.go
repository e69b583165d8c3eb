package store

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"
)

// Name is a column of the audit log whose values people type.
type Name string

// The names.
const (
	NameOfUser Name = "principal"
	NameOfTool Name = "tool"
)

// Spelling returns a name as the audit log spells it, which may be in other letter case. It
// returns the text itself if the log has that, or has nothing like it.
//
// It steps from one name to the next in the index, so its cost grows with the number of
// names and not of records.
func (db *DB) Spelling(ctx context.Context, name Name, text string) (string, error) {
	exact, err := query(ctx, db, column[string], "SELECT "+string(name)+" FROM helve_audit WHERE "+string(name)+" = $1 LIMIT 1", Clean(text))
	if err != nil || exact != nil {
		return text, err
	}
	const all = `WITH RECURSIVE used (name) AS (
		SELECT min(COLUMN) FROM helve_audit
		UNION ALL
		SELECT (SELECT min(a.COLUMN) FROM helve_audit a WHERE a.COLUMN > used.name) FROM used WHERE used.name IS NOT NULL
	) SELECT name FROM used WHERE name IS NOT NULL`
	names, err := query(ctx, db, column[string], strings.ReplaceAll(all, "COLUMN", string(name)))
	var found string
	for _, candidate := range names {
		if strings.EqualFold(candidate, text) {
			found = candidate
		}
	}
	return cmp.Or(found, text), err
}

// ActorSpelling is [DB.Spelling] for someone who has acted. Actors have no index, so it can
// read through the log.
func (db *DB) ActorSpelling(ctx context.Context, text string) (string, error) {
	other, err := db.Spelling(ctx, NameOfUser, text)
	if err == nil && other == text {
		other, err = db.actorLike(ctx, text)
	}
	if err != nil || other == text {
		return text, err
	}
	exact, err := db.Records(ctx, RecordFilter{Actor: text, WithDamaged: true, Limit: 1})
	if err != nil || exact != nil {
		return text, err
	}
	return other, nil
}

// actorLike returns the latest actor who differs from a text in letter case at most, or else the
// text. It finds those whom no record is for, since they have only decided other people's calls.
func (db *DB) actorLike(ctx context.Context, text string) (string, error) {
	const like = `SELECT substr(actor, 1, $1) FROM helve_audit
		WHERE lower(substr(actor, 1, $2)) IN (lower($3), lower($4)) ORDER BY seq DESC LIMIT 1`
	name := Clean(text)
	length := utf8.RuneCountInString(name)
	found, err := query(ctx, db, column[string], like, length, length+len(viaJoint), name, name+viaJoint)
	if err != nil || found == nil {
		return text, err
	}
	return found[0], nil
}
