package compat

import (
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

// eachFormat1 runs a test on a copy of each fixture of format 1 that has HTTP operations.
func eachFormat1(t *testing.T, test func(t *testing.T, database string, notes fixtureNotes)) {
	for _, name := range []string{sqliteFixture, postgresFixture} {
		t.Run("http"+name, func(t *testing.T) {
			database, notes := loadFixture[fixtureNotes](t, "format1/http"+name)
			test(t, database, notes)
		})
	}
}

func tryOpen(t *testing.T, database, key string) error {
	gov, err := govern.Open(t.Context(), database, govern.WithKey([]byte(key)))
	if err != nil {
		return err
	}
	return gov.Close()
}

func TestFormat1IsErasedFromRekeyedAndPruned(t *testing.T) {
	newKey := strings.Repeat("rotated ", 4)
	operator := helve.Principal{ID: "operator"}
	eachFormat1(t, func(t *testing.T, database string, notes fixtureNotes) {
		s := openShop(t, database, newKey, govern.WithPreviousKeys([]byte(notes.Key)))
		verify := func() { expect.Must(s.gov.Verify(t.Context(), notes.MidwayHead, notes.FinalHead)) }

		_, err := s.gov.Erase(t.Context(), notes.Ann.ID, operator)
		expect.Error(t, err, "open operations")
		expect.Equal(t, expect.Must(s.gov.Erase(t.Context(), notes.Bob.ID, operator)).Operations, 4)
		verify()
		var left strings.Builder
		expect.OK(t, s.gov.Export(t.Context(), &left, govern.RecordFilter{}))
		left.WriteString(expect.Text(expect.Must(s.gov.Operations(t.Context(), govern.OperationFilter{}))))
		if !strings.Contains(database, "://") {
			left.Write(expect.Must(os.ReadFile(database)))
			left.Write(expect.Must(os.ReadFile(database + "-wal")))
		}
		expect.Lacks(t, left.String(), notes.Bob.ID, notes.Bob.PersonalText)
		expect.Contains(t, left.String(), notes.Ann.PersonalText)

		expect.OK(t, s.gov.RotateKey(t.Context(), operator))
		expect.OK(t, s.gov.Close())
		expect.Error(t, tryOpen(t, database, notes.Key), "not the key")
		s = openShop(t, database, newKey)
		verify()
		expect.Equal(t, s.undo(notes.Ann.Succeeded, notes.Ann.account), govern.Undone)

		expect.Equal(t, expect.Must(s.gov.Prune(t.Context(), time.Now(), operator)).Operations, 4)
		verify()
		for _, check := range []func(*testing.T, *shop, fixtureNotes){checkPending, checkHalfApproved, checkUnknown} {
			expect.OK(t, s.gov.Close())
			s = openShop(t, database, newKey)
			check(t, s, notes)
			verify()
		}
	})
}

func TestAWrongKeyMigratesNothing(t *testing.T) {
	eachFormat1(t, func(t *testing.T, database string, _ fixtureNotes) {
		expect.Error(t, tryOpen(t, database, strings.Repeat("wrong", 8)), "not the key")
		var format string
		expect.OK(t, dbtest.Connect(t, database).QueryRow(`SELECT value FROM helve_meta WHERE name = 'format'`).Scan(&format))
		expect.Equal(t, format, "1")
	})
}

func TestAMigrationThatStopsHalfwayIsFinishedByTheNextStarts(t *testing.T) {
	eachFormat1(t, func(t *testing.T, database string, notes fixtureNotes) {
		// The tables are changed and the tokens moved. Then an operation's row cannot go.
		db := dbtest.Connect(t, database)
		stop := `CREATE TRIGGER stuck BEFORE DELETE ON helve_operations BEGIN SELECT RAISE(ABORT, 'stuck'); END`
		goOn := `DROP TRIGGER stuck`
		if strings.Contains(database, "://") {
			stop = `CREATE TABLE stuck AS SELECT max(seq) AS seq FROM helve_operations; ALTER TABLE stuck ADD FOREIGN KEY (seq) REFERENCES helve_operations`
			goOn = `DROP TABLE stuck`
		}
		expect.Must(db.Exec(stop))
		expect.Error(t, tryOpen(t, database, notes.Key), "migrating", "stuck")
		expect.Must(db.Exec(goOn))

		var starts sync.WaitGroup
		for range 3 {
			starts.Go(func() { expect.OK(t, tryOpen(t, database, notes.Key)) })
		}
		starts.Wait()
		checkHistoryGoesOn(t, database, notes)
	})
}

func TestNoOneCanStartTheMigrationAgainToHaveATokenSealed(t *testing.T) {
	eachFormat1(t, func(t *testing.T, database string, notes fixtureNotes) {
		db := dbtest.Connect(t, database)
		expect.Must(db.Exec(`CREATE TABLE forged AS SELECT * FROM helve_tokens; CREATE TABLE empty AS SELECT * FROM helve_operations WHERE seq < 0`))
		expect.OK(t, tryOpen(t, database, notes.Key))
		expect.Must(db.Exec(`DELETE FROM helve_access_tokens; INSERT INTO helve_meta (name, value) VALUES ('migrating', 'format 1');
			CREATE TABLE helve_format1_tokens AS SELECT * FROM forged; CREATE TABLE helve_format1_operations AS SELECT * FROM empty`))
		expect.OK(t, tryOpen(t, database, notes.Key))

		var forged, sealed int
		expect.OK(t, db.QueryRow(`SELECT (SELECT count(*) FROM forged), count(*) FROM helve_access_tokens`).Scan(&forged, &sealed))
		expect.Equal(t, forged > 0, true)
		expect.Equal(t, sealed, 0)
	})
}

func TestTheQueriesOfFormat1GetAClearError(t *testing.T) {
	eachFormat1(t, func(t *testing.T, database string, notes fixtureNotes) {
		expect.OK(t, tryOpen(t, database, notes.Key))
		db := dbtest.Connect(t, database)
		for _, query := range []string{
			`SELECT id, role FROM helve_tokens WHERE hash = 'h' AND kind = 'hlv_' ORDER BY created_at`,
			`SELECT document FROM helve_operations WHERE id = 'op_1' ORDER BY seq DESC LIMIT 1`,
			`INSERT INTO helve_audit (seq, at, kind, outcome, actor, principal, tool, risk, operation, conversation, call_id, arguments, detail, repairs, duration, mac)
				VALUES (1000, 0, '', '', '', '', '', '', '', '', '', '', '', 0, 0, '')`,
		} {
			_, err := db.Exec(query)
			expect.Error(t, err, "storage format 2", "upgrade this process")
		}
	})
}

func TestAPersonCanForceTheUndoOfFormat1AfterASchemaChanged(t *testing.T) {
	eachFormat1(t, func(t *testing.T, database string, notes fixtureNotes) {
		s := openShop(t, database, notes.Key)
		for _, op := range expect.Must(openapi.Load(t.Context(), "testdata/shop.yaml", openapi.Options{})).Operations {
			op.Params = append(op.Params, endpoint.Param{Name: "gift", In: endpoint.InQuery})
			expect.OK(t, s.reg.Replace([]string{op.Definition.Name}, expect.Must(endpoint.Service{Handler: s.backend}.Tools(op))...))
		}
		expect.Equal(t, s.approve(notes.Pending, notes.Ann.account), govern.Denied)
		expect.Contains(t, s.operation(notes.Pending).Reason, "has changed")
		expect.Equal(t, s.undo(notes.Ann.Succeeded, notes.Ann.account), govern.UndoFailed)
		expect.Equal(t, s.backend.received(), nil)

		expect.Must(s.gov.ForceUndo(t.Context(), notes.Ann.Succeeded, s.principal(notes.Carol)))
		expect.Equal(t, expect.Must(s.gov.Wait(t.Context(), notes.Ann.Succeeded)).State, govern.Undone)
		expect.Equal(t, s.backend.received()[0].URL, "shop.example/v1/orders/order-lamp")
	})
}

func TestADamagedOperationOfFormat1IsKeptAndCannotRun(t *testing.T) {
	eachFormat1(t, func(t *testing.T, database string, notes fixtureNotes) {
		expect.Must(dbtest.Connect(t, database).Exec(`UPDATE helve_operations SET document = replace(document, 'desk', 'yacht')`))
		op := openShop(t, database, notes.Key).operation(notes.Pending)
		expect.Equal(t, op.State, govern.Unknown)
		expect.Contains(t, op.Reason+op.Result, "had been changed", "yacht")
	})
}
