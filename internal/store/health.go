package store

import "context"

// Ping reads the storage format, and fails if it is newer than this version knows.
func (db *DB) Ping(ctx context.Context) error {
	stated, err := db.setting(ctx, settingFormat)
	if err != nil {
		return err
	}
	_, err = parseFormat(stated)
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
