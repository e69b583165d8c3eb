package govern_test

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/store"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAForgedOperationDoesNotRun(t *testing.T) {
	// $1 is a pending operation, and $2 an approved one of the same user and tool.
	const fromApproved = " FROM helve_ops WHERE id = $2)"
	const makeDue = "due_at = 1, queued_at = 0"
	forgeries := map[string]string{ // #nosec G101 -- these are statements
		"a state":         `UPDATE helve_ops SET state = 'approved', ` + makeDue + ` WHERE id = $1 AND id <> $2`,
		"an approval":     `UPDATE helve_ops SET state = 'approved', version = 2, ` + makeDue + `, sealed = (SELECT sealed` + fromApproved + ` WHERE id = $1`,
		"its arguments":   `UPDATE helve_parts SET sealed = (SELECT sealed FROM helve_parts WHERE operation = $1 AND name = 'arguments') WHERE operation = $2`,
		"no arguments":    `DELETE FROM helve_parts WHERE operation = $2 AND operation <> $1 AND name = 'arguments'`,
		"no secrets":      `DELETE FROM helve_parts WHERE operation = $2 AND operation <> $1 AND name = 'secrets'`,
		"its principal":   `UPDATE helve_ops SET principal = 'dave' WHERE id = $2 AND id <> $1`,
		"a key of no one": `UPDATE helve_ops SET generation = 2 WHERE id = $2 AND id <> $1`,
	}
	for name, statement := range forgeries {
		t.Run(name, func(t *testing.T) {
			each(t, func(t *testing.T, database string) {
				r := open(t, database, byHand)
				pending := r.ask("pay", `{"n":1000,"token":"t"}`)
				approved := r.ask("pay", `{"n":1,"token":"t"}`)
				expect.Must(r.Approve(r.ctx, approved, ann))
				expect.Must(dbtest.Connect(t, database).Exec(statement, pending, approved))

				forged := approved
				if name == "a state" || name == "an approval" {
					forged = pending
				}
				_ = r.Step(r.ctx, forged) // it fails, or denies the operation
				_, err := r.Approve(r.ctx, forged, carol)
				expect.Error(t, err, govern.ErrConflict.Error())
				expect.Equal(t, r.ran(), nil)
				expect.OK(t, errOf(r.Operations(r.ctx, govern.OperationFilter{})))
			})
		})
	}
}

func TestARowThatIsPutBackDoesNotRunAgain(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		db := dbtest.Connect(t, database)
		ran := r.ask("pay", `{"n":1}`)
		canceled := r.ask("pay", `{"n":2}`)
		expect.Must(r.Approve(r.ctx, ran, ann))
		expect.Must(r.Approve(r.ctx, canceled, ann))
		expect.Must(db.Exec(`CREATE TABLE kept AS SELECT * FROM helve_ops`))
		expect.Equal(t, r.step(ran).State, govern.Succeeded)
		expect.Must(r.Cancel(r.ctx, canceled, ann))

		expect.Must(db.Exec(`DELETE FROM helve_ops; INSERT INTO helve_ops SELECT * FROM kept`))
		for _, id := range []string{ran, canceled} {
			expect.Equal(t, r.op(id).State, govern.Approved)
			expect.Contains(t, r.step(id).Reason, "put back")
		}
		expect.Equal(t, len(r.ran()), 1)
	})
}

func TestARowThatIsPutBackRepeatsNeitherATryNorAnUndo(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		db := dbtest.Connect(t, database)
		keepAs := func(table string) error {
			_, err := db.Exec(`CREATE TABLE ` + table + ` AS SELECT * FROM helve_ops`)
			return err
		}
		r.set(helve.Definition{Name: "put", Idempotent: true},
			func(context.Context, json.RawMessage) (any, error) { return "done", keepAs("running") },
			helve.WithUndo(func(ctx context.Context, _ any, args json.RawMessage) error {
				r.did(ctx, "undo", args)
				return keepAs("undoing")
			}))
		id := r.pass(r.ask("put", `{}`)).ID
		expect.Must(r.Undo(r.ctx, id, ann))
		expect.Equal(t, r.wait(id).State, govern.Undone)

		for _, table := range []string{"running", "undoing"} {
			expect.Must(db.Exec(`DELETE FROM helve_ops; INSERT INTO helve_ops SELECT * FROM ` + table))
			r.step(id)
			expect.Contains(t, r.step(id).Reason, "put back")
		}
		expect.Equal(t, len(r.ran()), 2)
	})
}

func TestAForgedDigestJoinsNoCallToAnothersOperation(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		bobs := r.send(bob, helve.Call{Name: "pay"}).Operation
		anns := r.ask("pay", `{}`)
		expect.Must(r.Deny(r.ctx, anns, ann, ""))
		const copyDigest = `UPDATE helve_ops SET digest = (SELECT digest FROM helve_ops WHERE id = $1) WHERE id = $2`
		expect.Must(dbtest.Connect(t, database).Exec(copyDigest, anns, bobs))
		expect.Equal(t, r.op(r.ask("pay", `{}`)).Principal.ID, "ann")
	})
}

func TestADamagedOperationStopsItsRepeatAndNoErasure(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		id := r.ask("pay", `{}`)
		expect.Must(dbtest.Connect(t, database).Exec(`UPDATE helve_ops SET state = 'approved'`))
		fails(t, r.call("pay", `{}`), helve.CodeDenied, id, "changed in the database")
		expect.Equal(t, expect.Must(r.Erase(r.ctx, "ann", dave)).Operations, 1)
		r.ask("pay", `{}`)
	})
}

func bearer(r *rig, secret string) (access.Caller, error) {
	request := &http.Request{Header: http.Header{"Authorization": {"Bearer " + secret}}}
	return access.Authenticator{Tokens: access.Tokens{Governor: r.Governor}}.Bearer(request.WithContext(r.ctx))
}

func TestAForgedTokenIsRefused(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		db := dbtest.Connect(t, database)
		tokens := access.Tokens{Governor: r.Governor}
		create := func(user string, role access.Role) (id, secret string) {
			id, secret, err := tokens.Create(r.ctx, access.Token{User: user, Role: role}, dave)
			expect.OK(t, err)
			return id, secret
		}
		admin, adminSecret := create("dave", access.Admin)
		for _, statement := range []string{
			`UPDATE helve_access_tokens SET sealed = (SELECT sealed FROM helve_access_tokens WHERE id = $2) WHERE id = $1`,
			`UPDATE helve_access_tokens SET principal = 'dave' WHERE id = $1 AND id <> $2`,
			`UPDATE helve_access_tokens SET expires_at = 9000000000000000 WHERE id = $1 AND id <> $2`,
		} {
			id, secret := create("mallory", access.Agent)
			expect.Must(bearer(r, secret))
			expect.Must(db.Exec(statement, id, admin))
			expect.Equal(t, errOf(bearer(r, secret)), access.ErrUnauthenticated)
		}

		// The admin's own row, under the hash of a secret that the forger knows.
		id, secret := create("mallory", access.Agent)
		var hash string
		expect.OK(t, db.QueryRow(`DELETE FROM helve_access_tokens WHERE id = $1 RETURNING hash`, id).Scan(&hash))
		expect.Must(bearer(r, adminSecret))
		expect.Must(db.Exec(`UPDATE helve_access_tokens SET hash = $1 WHERE id = $2`, hash, admin))
		expect.Equal(t, errOf(bearer(r, secret)), access.ErrUnauthenticated)
		expect.Equal(t, expect.Must(tokens.List(r.ctx)), nil)
	})
}

func TestARecordForgedInTheJournalBreaksTheLog(t *testing.T) {
	database := dbtest.Postgres(t)
	r := bare(t, database, byHand)
	r.fill(2)
	expect.Must(dbtest.Connect(t, database).Exec(`INSERT INTO helve_journal
		(at, kind, outcome, actor, principal, tool, risk, operation, conversation, call_id, arguments, detail, repairs, duration, mac)
		VALUES (1, 'decision', 'approved', 'carol', '', '', '', '', '', '', '', '', 0, 0, '1:00')`))
	r.fill(2)
	expect.Equal(t, brokenAt(r.Verify(r.ctx)), any(int64(3)))
}

func TestADatabaseThatHasLostItsKeysDoesNotOpen(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		expect.OK(t, opens(t, database, govern.WithKey(testKey)))
		expect.Must(dbtest.Connect(t, database).Exec(`DELETE FROM helve_meta WHERE name = 'keyring'`))
		expect.Error(t, opens(t, database, govern.WithKey(testKey)), "lost the record of its key")
	})
}

func TestRevokingATokenIsOneTransaction(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		db := dbtest.Connect(t, database)
		tokens := access.Tokens{Governor: r.Governor}
		id, secret, err := tokens.Create(r.ctx, access.Token{User: "ann", Role: access.Agent}, dave)
		expect.OK(t, err)
		op := r.send(expect.Must(bearer(r, secret)).Principal(), helve.Call{Name: "pay"}).Operation

		// The token's row can be written, and the operation's cannot.
		refuse := `CREATE TRIGGER stuck BEFORE UPDATE ON helve_ops BEGIN SELECT RAISE(ABORT, 'stuck'); END`
		allow := `DROP TRIGGER stuck`
		if store.IsPostgres(database) {
			refuse = `ALTER TABLE helve_ops ADD CONSTRAINT stuck CHECK (state <> 'denied')`
			allow = `ALTER TABLE helve_ops DROP CONSTRAINT stuck`
		}
		expect.Must(db.Exec(refuse))
		expect.Error(t, tokens.Revoke(r.ctx, id, dave), "stuck")
		expect.Must(bearer(r, secret))

		expect.Must(db.Exec(allow))
		expect.OK(t, tokens.Revoke(r.ctx, id, dave))
		expect.Equal(t, errOf(bearer(r, secret)), access.ErrUnauthenticated)
		expect.Equal(t, r.op(op).State, govern.Denied)
	})
}
