package store

import (
	"cmp"
	"context"
	"strings"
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
