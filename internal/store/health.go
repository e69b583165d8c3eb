package store

import "context"

// Ping returns an error unless the database answers a read of Helve's tables.
func (db *DB) Ping(ctx context.Context) error {
	_, err := db.setting(ctx, settingFormat)
	return err
}

// OldestInState returns the earliest time at which an operation that is now in a state entered it, or 0.
func (db *DB) OldestInState(ctx context.Context, state string) (int64, error) {
	return first(query(ctx, db, column[int64], `SELECT coalesce(min(updated_at), 0) FROM helve_ops WHERE state = $1`, state))
}

// OldestEntry returns the time of the record that is next to be chained, or 0 if the journal is empty.
func (db *DB) OldestEntry(ctx context.Context) (int64, error) {
	return first(query(ctx, db, column[int64], `SELECT at FROM helve_journal ORDER BY id LIMIT 1`))
}
