package store

import (
	"context"
	"math"
	"slices"
)

// Stale is a sealed value whose keys are older than the current ones.
type Stale struct {
	Binding []string
	Sealed  Sealed
	// Replace stores the value as it has been sealed again. It does nothing if the value
	// has changed meanwhile, since whoever changed it used the current keys.
	Replace func(*Change, Sealed)
}

// EachStale passes every value that was sealed before a generation to visit, a few at a time.
func (db *DB) EachStale(ctx context.Context, generation int64, visit func([]Stale) error) error {
	for _, next := range []staleFinder{db.staleOperations, db.staleParts} {
		for after := int64(math.MinInt64); ; {
			stale, last, err := next(ctx, generation, after)
			if err != nil {
				return err
			}
			if last == after {
				break
			}
			if err := visit(stale); err != nil {
				return err
			}
			after = last
		}
	}
	for _, kind := range CredentialKinds {
		stale, err := db.staleCredentials(ctx, kind, generation)
		if err != nil {
			return err
		}
		for some := range slices.Chunk(stale, 200) {
			if err := visit(some); err != nil {
				return err
			}
		}
	}
	return nil
}

// staleFinder returns a page of the stale rows after a number, and the number of the last.
type staleFinder func(ctx context.Context, generation, after int64) (_ []Stale, last int64, _ error)

// replacer returns the Replace of one row.
func replacer(table, keyColumn string, key any, old Sealed) func(*Change, Sealed) {
	return func(c *Change, sealed Sealed) {
		c.exec("UPDATE "+table+" SET generation = $3, sealed = $4 WHERE "+keyColumn+" = $1 AND generation = $2",
			key, old.Generation, sealed.Generation, sealed.Data)
	}
}

func (db *DB) staleOperations(ctx context.Context, generation, after int64) (stale []Stale, last int64, _ error) {
	const text = "SELECT " + operationColumns + " FROM helve_ops o WHERE generation < $1 AND seq > $2 ORDER BY seq LIMIT 100"
	rows, err := query(ctx, db, scanOperation, text, generation, after)
	last = after
	for _, op := range rows {
		stale = append(stale, Stale{op.Binding(), op.Sealed, replacer("helve_ops", "seq", op.Seq, op.Sealed)})
		last = op.Seq
	}
	return stale, last, err
}

func (db *DB) staleParts(ctx context.Context, generation, after int64) (stale []Stale, last int64, _ error) {
	const sizes = `SELECT seq, length(sealed) FROM helve_parts WHERE generation < $1 AND seq > $2 ORDER BY seq LIMIT 100`
	page, _, err := db.page(ctx, sizes, generation, after)
	if err != nil || page == nil {
		return nil, after, err
	}
	rows, err := query(ctx, db, scanPart, "SELECT "+partColumns+" FROM helve_parts WHERE generation < $1 AND seq"+db.among(2), generation, list(db, page))
	for _, p := range rows {
		stale = append(stale, Stale{p.Binding(), p.Sealed, replacer("helve_parts", "seq", p.Seq, p.Sealed)})
	}
	return stale, page[len(page)-1], err
}

func (db *DB) staleCredentials(ctx context.Context, kind CredentialKind, generation int64) (stale []Stale, _ error) {
	rows, err := db.credentials(ctx, kind, "WHERE generation < $1", generation)
	for _, c := range rows {
		stale = append(stale, Stale{c.Binding(), c.Sealed, replacer(string(kind), "id", c.ID, c.Sealed)})
	}
	return stale, err
}
