package govern_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var newKey = []byte(strings.Repeat("n", 32))

// everything returns all that a governor shows of its operations and records.
func (r *rig) everything() string {
	var text strings.Builder
	expect.OK(r.t, r.Export(r.ctx, &text, govern.RecordFilter{}))
	for _, op := range expect.Must(r.Operations(r.ctx, govern.OperationFilter{Limit: 1000})) {
		text.WriteString(expect.Text(op) + expect.Must(r.Result(r.ctx, op.ID)).Text())
	}
	return text.String()
}

func TestErasureLeavesNothingOfAUserAndTheLogVerifies(t *testing.T) {
	const words = "Larkspur Lane"
	erin := helve.Principal{ID: "erin@example.com", Roles: carol.Roles, Attributes: map[string]string{govern.Via: "tok_1", "home": words}}
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand, govern.WithWebhook("http://"+closedAddress(t), webhookSecret))
		_, token, err := access.Tokens{Governor: r.Governor}.Create(r.ctx, access.Token{User: erin.ID, Role: access.User, Label: words}, dave)
		expect.OK(t, err)
		own := func(tool string) string {
			return r.send(erin, helve.Call{ID: words, Name: tool, Conversation: words, Arguments: []byte(`{"text":"` + words + `"}`)}).Operation
		}
		own("look")
		own("jot")
		own(words)
		open := own("pay")

		// She also decides other people's operations.
		denied := r.ask("pay", `{"n":1}`)
		expect.Must(r.Deny(r.ctx, denied, erin, words))
		settled := r.ask("pay", `{"n":2}`)
		expect.Must(r.Approve(r.ctx, settled, erin))
		expect.OK(t, r.Crash(r.ctx, settled))
		r.step(settled)
		expect.Must(r.Settle(r.ctx, settled, erin, true, words))
		signed := r.ask("wipe", `{}`)
		expect.Must(r.Approve(r.ctx, signed, erin))
		head := expect.Must(r.Verify(r.ctx))

		_, err = r.Erase(r.ctx, erin.ID, dave)
		expect.Error(t, err, govern.ErrConflict.Error(), open)
		expect.Equal(t, expect.Must(r.Verify(r.ctx)), head)
		expect.Must(r.Cancel(r.ctx, open, erin))
		expect.Contains(t, dump(t, database), words, erin.ID)

		removed := expect.Must(r.Erase(r.ctx, erin.ID, dave))
		expect.Equal(t, removed, govern.Removed{Operations: 2, Records: 11})
		expect.Lacks(t, r.everything()+dump(t, database), words, erin.ID)
		expect.OK(t, errOf(r.Verify(r.ctx, head)))
		expect.Equal(t, errOf(bearer(r, token)), access.ErrUnauthenticated)
		expect.Equal(t, r.op(signed).Missing(), 2)
		expect.Equal(t, r.op(settled).Approvals[0].By, "[erased]")
		expect.Contains(t, r.everything(), `"outcome":"erased","actor":"dave"`, `{\"n\":1,`)
		expect.Equal(t, expect.Must(r.Erase(r.ctx, erin.ID, dave)), govern.Removed{})
	})
}

func TestErasureAndPruningHideNoTampering(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		db := dbtest.Connect(t, database)
		r.fill(10) // u1 has the odd ones
		expect.Must(r.Erase(r.ctx, "u1", dave))
		expect.Must(db.Exec("CREATE TABLE kept AS SELECT * FROM helve_audit"))
		for statement, want := range map[string]int64{
			"UPDATE helve_audit SET outcome = 'denied' WHERE seq = 3":                                 3,
			"UPDATE helve_audit SET principal = '[erased]' WHERE seq = 4":                             4,
			"UPDATE helve_audit SET seal = (SELECT seal FROM kept WHERE seq = 3) WHERE seq IN (4, 5)": 4,
			"DELETE FROM helve_audit WHERE seq = 5":                                                   5,
		} {
			expect.Must(db.Exec(statement))
			expect.Equal(t, []any{statement, brokenAt(r.Verify(r.ctx))}, []any{statement, want})
			expect.Must(db.Exec("DELETE FROM helve_audit; INSERT INTO helve_audit SELECT * FROM kept"))
		}

		expect.Must(db.Exec("UPDATE helve_audit SET outcome = 'denied' WHERE seq = 6"))
		expect.Must(r.Erase(r.ctx, "u0", dave))
		expect.Equal(t, brokenAt(r.Verify(r.ctx)), any(int64(6)))
		_, err := r.Prune(r.ctx, time.Now(), dave)
		expect.Equal(t, brokenAt(govern.Head{}, err), any(int64(6)))
	})
}

func TestPruningSparesOpenOperationsAndTheRestVerifies(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		db := dbtest.Connect(t, database)
		ended := r.call("jot", `{}`).Operation
		open := r.ask("pay", `{}`)
		r.fill(1200)
		old := expect.Must(r.Head(r.ctx))
		before := time.Now()
		recent := r.call("jot", `{"n":1}`).Operation
		head := expect.Must(r.Head(r.ctx))

		expect.Equal(t, expect.Must(r.Prune(r.ctx, before, dave)), govern.Removed{Operations: 1, Records: 1202})
		expect.Equal(t, errOf(r.Operation(r.ctx, ended)), govern.ErrNotFound)
		expect.Equal(t, r.op(recent).State, govern.Succeeded)
		expect.Equal(t, r.trail(govern.RecordFilter{}), []string{"call pending ann", "call running ann", "run succeeded", "note pruning dave", "note pruned dave"})
		expect.OK(t, errOf(r.Verify(r.ctx, old, head)))
		expect.Equal(t, brokenAt(r.Verify(r.ctx, govern.Head{Seq: old.Seq, MAC: head.MAC})), any(old.Seq))

		expect.Must(db.Exec("CREATE TABLE kept AS SELECT * FROM helve_audit"))
		for statement, want := range map[string]int64{
			"DELETE FROM helve_audit WHERE seq = 3":              3,
			"UPDATE helve_audit SET actor = 'bob' WHERE seq = 3": 3,
			"DELETE FROM helve_audit WHERE seq = 1204":           1204,
		} {
			expect.Must(db.Exec(statement))
			expect.Equal(t, []any{statement, brokenAt(r.Verify(r.ctx))}, []any{statement, want})
			expect.Must(db.Exec("DELETE FROM helve_audit; INSERT INTO helve_audit SELECT * FROM kept"))
		}

		expect.Equal(t, r.pass(open).State, govern.Succeeded)
		expect.Equal(t, expect.Must(r.Prune(r.ctx, time.Now().Add(time.Hour), dave)).Operations, 2)
		expect.Equal(t, r.trail(govern.RecordFilter{}), []string{"note pruning dave", "note pruned dave"})
		expect.OK(t, errOf(r.Verify(r.ctx)))

		expect.Must(db.Exec(`UPDATE helve_meta SET value = replace(value, '"count":0', '"count":1') WHERE name = 'pruned'`))
		expect.Error(t, errOf(r.Verify(r.ctx)), "what has been pruned was changed")
	})
}

func TestPruningWaitsForANotification(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		heard := make(chan string, 1)
		listener := govern.WithEnded(func(_ context.Context, op govern.Operation) error {
			heard <- op.ID
			return nil
		})
		r := open(t, database, byHand, listener)
		id := r.call("jot", `{}`).Operation
		prune := func() int64 { return expect.Must(r.Prune(r.ctx, time.Now(), dave)).Operations }
		expect.Equal(t, prune(), 0)

		open(t, database, listener)
		expect.Equal(t, receive(t, heard), id)
		eventually(t, "it was pruned", func() bool { return prune() == 1 })
	})
}

func TestRetentionPrunesByItself(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, govern.WithRetention(time.Second))
		id := r.call("jot", `{}`).Operation
		eventually(t, "it was pruned", func() bool { return errors.Is(errOf(r.Operation(r.ctx, id)), govern.ErrNotFound) })
		expect.OK(t, errOf(r.Verify(r.ctx)))
	})
}

func TestAfterARotationOnlyTheNewKeyOpens(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		stale := open(t, database, byHand)
		db := dbtest.Connect(t, database)
		stale.undoable()
		stale.fill(4)
		pending := stale.ask("pay", `{"token":"t"}`)
		expect.Must(stale.Prune(stale.ctx, time.Now(), dave))
		stale.fill(4)
		expect.Must(stale.Erase(stale.ctx, "u1", dave))
		keyed := helve.Call{Name: "book", IdempotencyKey: "k"}
		booked := stale.pass(stale.send(ann, keyed).Operation).ID
		_, token, err := access.Tokens{Governor: stale.Governor}.Create(stale.ctx, access.Token{User: "ann", Role: access.User}, dave)
		expect.OK(t, err)
		head := expect.Must(stale.Verify(stale.ctx))
		expect.Must(db.Exec("CREATE TABLE kept AS SELECT * FROM helve_access_tokens"))

		expect.Error(t, opens(t, database, govern.WithKey(newKey)), "not the key")
		rotating := bare(t, database, byHand, govern.WithKey(newKey), govern.WithPreviousKeys(testKey))
		expect.OK(t, rotating.RotateKey(rotating.ctx, dave))
		expect.Error(t, opens(t, database, govern.WithKey(testKey)), "not the key")
		fails(t, stale.call("jot", `{}`), helve.CodeInternal, "did not run")

		r := open(t, database, byHand, govern.WithKey(newKey))
		r.undoable()
		expect.OK(t, errOf(r.Verify(r.ctx, head)))
		expect.Equal(t, r.send(ann, keyed).Operation, booked)
		expect.Equal(t, r.pass(pending).State, govern.Succeeded)
		expect.Must(r.Undo(r.ctx, booked, ann))
		expect.Equal(t, r.wait(booked).State, govern.Undone)
		expect.Must(bearer(r, token))
		expect.Contains(t, r.everything(), `"outcome":"rotated","actor":"dave"`)

		// Whoever has the old key can make rows like these, and cut the log back to where it was.
		expect.Must(db.Exec("DELETE FROM helve_access_tokens; INSERT INTO helve_access_tokens SELECT * FROM kept"))
		expect.Equal(t, errOf(bearer(r, token)), access.ErrUnauthenticated)
		expect.Must(db.Exec("DELETE FROM helve_audit WHERE seq > $1", head.Seq))
		expect.Must(db.Exec("UPDATE helve_meta SET value = $1 WHERE name = 'head'", head.String()))
		expect.Equal(t, brokenAt(r.Verify(r.ctx)), any(head.Seq+1))
	})
}

func TestAProcessFindsTheNewKeyInItsFile(t *testing.T) {
	database := dbtest.SQLite(t)
	file := filepath.Join(t.TempDir(), "key")
	expect.OK(t, os.WriteFile(file, testKey, 0o600))
	live := open(t, database, govern.WithKey(nil), govern.WithKeyFile(file))
	expect.OK(t, os.WriteFile(file, newKey, 0o600))
	expect.OK(t, bare(t, database, byHand, govern.WithKey(newKey), govern.WithPreviousKeys(testKey)).RotateKey(t.Context(), dave))
	fails(t, live.call("jot", `{}`), "")
}

// Each job is cut off ever later until it gets through, while another governor takes calls.
func TestUpkeepCanBeInterruptedAndRunsBesideCalls(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		keys := []govern.Option{govern.WithKey(newKey), govern.WithPreviousKeys(testKey)}
		first := open(t, database, byHand)
		first.fill(1500)
		before := time.Now()
		first.fill(1500)
		head := expect.Must(first.Head(first.ctx))
		expect.OK(t, first.Close())

		live := open(t, database, keys...)
		operator := bare(t, database, append(keys, byHand)...)
		stop := make(chan struct{})
		var callers sync.WaitGroup
		for caller := range 3 {
			callers.Go(func() {
				for n := 0; ; n++ {
					fails(t, live.call("look", `{}`), "")
					expect.Equal(t, live.pass(live.ask("pay", fmt.Sprintf(`{"n":%d,"text":"%d","token":"t"}`, n, caller))).State, govern.Succeeded)
					select {
					case <-stop:
						return
					case <-time.After(5 * time.Millisecond):
					}
				}
			})
		}
		for _, job := range []func(context.Context) error{
			func(ctx context.Context) error { return errOf(operator.Erase(ctx, "u1", dave)) },
			func(ctx context.Context) error { return operator.RotateKey(ctx, dave) },
			func(ctx context.Context) error { return errOf(operator.Prune(ctx, before, dave)) },
		} {
			for limit := time.Millisecond; ; limit *= 3 {
				ctx, cancel := context.WithTimeout(t.Context(), limit)
				err := job(ctx)
				interrupted := ctx.Err() != nil
				cancel()
				expect.OK(t, errOf(operator.Verify(t.Context(), head)))
				if err == nil || !interrupted {
					expect.OK(t, err)
					break
				}
			}
		}
		close(stop)
		callers.Wait()

		var log logged
		r := bare(t, database, byHand, govern.WithKey(newKey), log.option())
		expect.Lacks(t, r.everything(), `"u1"`, `"seq":1500,`, "has been changed")
		expect.Equal(t, log.String(), "")
		expect.OK(t, errOf(r.Verify(r.ctx, head)))
	})
}
