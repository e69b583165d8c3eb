package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"

	"github.com/riverqueue/river"
	sqlitelib "modernc.org/sqlite/lib"
)

// sqliteCommitter commits groups of changes. SQLite has one writer at a time anyway, so
// records take their place in the chain at once, and never wait in the journal.
type sqliteCommitter struct {
	db       *DB
	prepared map[string]*sql.Stmt
}

// commit returns an error for each change. One that fails does not fail the others.
func (s *sqliteCommitter) commit(changes []*Change) []error {
	errs := make([]error, len(changes))
	for {
		again, err := s.try(changes, errs)
		if again {
			continue
		}
		for i := range errs {
			if errs[i] == nil {
				errs[i] = err
			}
		}
		return errs
	}
}

// try commits the changes that have no error yet. If one fails after it has written
// something, try rolls all back, notes that change's error, and asks to be called again.
func (s *sqliteCommitter) try(changes []*Change, errs []error) (again bool, _ error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*queryTimeout)
	defer cancel()
	if err := s.prepare(ctx, changes); err != nil {
		return false, err
	}
	begun, err := s.db.writer.BeginTx(ctx, nil)
	if err != nil {
		return false, err
	}
	defer begun.Rollback() //nolint:errcheck // it fails after a commit
	tx := sqliteTx{begun, s.prepared, map[string]*sql.Stmt{}}

	generation, err := tx.setting(settingGeneration)
	if err != nil {
		return false, err
	}
	var signer Signer
	var records []Record
	var jobs []river.InsertManyParams
	for i, c := range changes {
		own := strconv.FormatInt(c.signer.Generation(), 10)
		if errs[i] == nil && own != generation && !c.setsKeys {
			errs[i] = ErrKeysChanged
		}
		if errs[i] != nil {
			continue
		}
		for done, st := range c.statements {
			errs[i] = tx.apply(st)
			if errs[i] != nil && (done > 0 || errs[i] != ErrConflict) { //nolint:errorlint // apply returns it bare
				return true, nil
			}
			if errs[i] != nil {
				break
			}
		}
		if errs[i] == nil {
			generation = own
			signer = c.signer
			records = append(records, c.records...)
			jobs = append(jobs, c.jobs...)
		}
	}
	if err := tx.chain(signer, records); err != nil {
		return false, err
	}
	if len(jobs) > 0 {
		if _, err := s.db.jobs.InsertManyFastTx(ctx, begun, jobs); err != nil {
			return false, err
		}
	}
	if err := begun.Commit(); err != nil {
		return false, fmt.Errorf("%w: %w", ErrInDoubt, err)
	}
	return false, nil
}

// prepare comes before the transaction, which takes the only connection that writes.
func (s *sqliteCommitter) prepare(ctx context.Context, changes []*Change) error {
	texts := []string{selectSetting, upsertSetting, insertRecord, addUsage}
	for _, c := range changes {
		for _, st := range c.statements {
			if s.prepared[st.text] == nil && !slices.Contains(texts, st.text) {
				texts = append(texts, st.text)
			}
		}
	}
	for _, text := range texts {
		if s.prepared[text] != nil {
			continue
		}
		prepared, err := s.db.writer.PrepareContext(ctx, text)
		if err != nil {
			return err
		}
		s.prepared[text] = prepared
	}
	return nil
}

// sqliteTx runs prepared statements in a transaction. They get no context: the
// transaction has the deadline, and the driver would start a goroutine to watch each.
type sqliteTx struct {
	tx              *sql.Tx
	prepared, bound map[string]*sql.Stmt
}

func (t sqliteTx) statement(text string) *sql.Stmt {
	if t.bound[text] == nil {
		t.bound[text] = t.tx.Stmt(t.prepared[text])
	}
	return t.bound[text]
}

func (t sqliteTx) setting(name string) (value string, err error) {
	err = t.statement(selectSetting).QueryRow(name).Scan(&value)
	return value, err
}

func (t sqliteTx) apply(st statement) error {
	result, err := t.statement(st.text).Exec(st.args...)
	switch code := sqliteCode(err); {
	case code == sqlitelib.SQLITE_CONSTRAINT_UNIQUE, code == sqlitelib.SQLITE_CONSTRAINT_PRIMARYKEY:
		return ErrConflict
	case err == nil && st.seq != nil:
		*st.seq, err = result.LastInsertId()
		return err
	case err != nil || !st.required:
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return ErrConflict
	}
	return err
}

// chain appends records to the audit log.
func (t sqliteTx) chain(signer Signer, records []Record) error {
	if len(records) == 0 {
		return nil
	}
	text, err := t.setting(settingHead)
	if err != nil {
		return err
	}
	head, err := ParseHead(text)
	if err != nil {
		return err
	}
	head, usage := signer.Chain(head, records)
	for _, r := range records {
		values := append(r.content(), r.MAC, r.Seq, r.Generation)
		if _, err := t.statement(insertRecord).Exec(values...); err != nil {
			return err
		}
	}
	for _, u := range usage {
		if _, err := t.statement(addUsage).Exec(u.values()...); err != nil {
			return err
		}
	}
	_, err = t.statement(upsertSetting).Exec(settingHead, head.String())
	return err
}
