package govern_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestEveryCallIsRecordedOnce(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, govern.WithRules(govern.Rule{When: "has(args.amount)", Deny: true}))
		r.set(helve.Definition{Name: "broken", Risk: helve.R1}, returning(nil, errors.New("no\x00\xff")))
		start := time.Now().Truncate(time.Microsecond)
		r.send(ann, helve.Call{ID: "call_1", Name: "look", Conversation: "c", Arguments: []byte(`{"n":"1"}`)})
		first := expect.Must(r.Records(r.ctx, govern.RecordFilter{}))[0]
		expect.Equal(t, first.At.Before(start) || first.Duration <= 0, false)
		expect.Equal(t, first, govern.Record{
			Seq: 1, At: first.At, Kind: govern.KindCall, Outcome: "ok", Actor: "ann", Principal: "ann", Tool: "look", Risk: "R1",
			Conversation: "c", CallID: "call_1", Arguments: `{"n":1,"unit":"kg"}`, Repairs: 1, Duration: first.Duration, MAC: first.MAC,
		})

		r.call("broken", `{}`)
		r.call("made\x00up"+strings.Repeat("é", 5000), `{}`)
		r.call("pay", `{"n":`)
		r.call("never", `{}`)
		r.call("pay", `{"amount":1}`)
		expect.Must(helve.Select(r.reg, "name=none")).Call(r.ctx, helve.Call{Name: "pay"})
		for range 2 {
			r.ask("pay", `{"text":"`+strings.Repeat("é", 64<<10)+`"}`)
		}
		expect.OK(t, r.Note(r.ctx, dave, "made a token"))
		expect.Equal(t, r.trail(govern.RecordFilter{}), []string{
			"call ok ann", "call tool_error ann", "call unknown_tool ann", "call invalid_arguments ann", "call blocked ann",
			"call denied ann", "call unknown_tool", "call pending ann", "call repeated ann", "note ok dave",
		})
		expect.Equal(t, expect.Must(r.Verify(r.ctx)), expect.Must(r.Head(r.ctx)))

		sums := map[string][3]int64{}
		for _, u := range expect.Must(r.Usage(r.ctx, start)) {
			sums[u.Tool] = [3]int64{sums[u.Tool][0] + u.Calls, sums[u.Tool][1] + u.Failures, sums[u.Tool][2] + u.Runs}
		}
		expect.Equal(t, sums, map[string][3]int64{"": {2, 2, 0}, "look": {1, 0, 1}, "broken": {1, 1, 1}, "never": {1, 1, 0}, "pay": {4, 2, 0}})
	})
}

func TestConcurrentReadsOnTwoGovernorsMakeOneChain(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		replicas := []*rig{open(t, database), open(t, database)}
		var callers sync.WaitGroup
		for i := range 600 {
			callers.Go(func() { fails(t, replicas[i%2].call("look", `{}`), "") })
		}
		callers.Wait()
		expect.Equal(t, expect.Must(replicas[0].Verify(t.Context())).Seq, 600)
	})
}

func (r *rig) fill(count int) {
	expect.OK(r.t, r.Fill(r.ctx, count, func(seq int64) govern.Record {
		return govern.Record{Kind: govern.KindCall, Outcome: "ok", Actor: "agent", Principal: fmt.Sprint("u", seq%2), Tool: fmt.Sprint("t", seq%3)}
	}))
}

func brokenAt(_ govern.Head, err error) any {
	if broken, ok := errors.AsType[*govern.ChainError](err); ok {
		return broken.Seq
	}
	return err
}

func TestVerificationNamesTheFirstRecordThatWasTamperedWith(t *testing.T) {
	const rest = "at, kind, outcome, actor, principal, tool, risk, operation, conversation, call_id, arguments, detail, repairs, duration, mac, generation, seal"
	forge := func(seq int64) string {
		return fmt.Sprintf("INSERT INTO helve_audit SELECT %d, %s FROM helve_audit WHERE seq = 1", seq, rest)
	}
	cases := map[string]int64{
		"DELETE FROM helve_audit WHERE seq = 1":         1,
		"DELETE FROM helve_audit WHERE seq IN (4, 501)": 4,
		"DELETE FROM helve_audit WHERE seq = 501":       501,
		"DELETE FROM helve_audit WHERE seq > 507":       508,
		"DELETE FROM helve_audit":                       1,
		"UPDATE helve_audit SET seq = seq - 11 WHERE seq IN (5, 6); UPDATE helve_audit SET seq = -seq WHERE seq < 0": 5,
		"UPDATE helve_audit SET outcome = 'oka', actor = 'gent' WHERE seq = 7":                                       7,
		forge(511): 511, forge(0): 0, forge(math.MinInt64): math.MinInt64,
	}
	for column := range strings.SplitSeq(rest, ", ") {
		cases["UPDATE helve_audit SET "+column+" = '5' WHERE seq IN (3, 9)"] = 3
	}
	each(t, func(t *testing.T, database string) {
		r, db := bare(t, database, byHand), dbtest.Connect(t, database)
		r.fill(510)
		expect.Must(db.Exec("CREATE TABLE kept AS SELECT * FROM helve_audit"))
		for statement, want := range cases {
			expect.Must(db.Exec(statement))
			expect.Equal(t, []any{statement, brokenAt(r.Verify(r.ctx))}, []any{statement, want})
			expect.Must(db.Exec("DELETE FROM helve_audit; INSERT INTO helve_audit SELECT * FROM kept"))
		}
		expect.Equal(t, brokenAt(r.Verify(r.ctx)), nil)
		if _, err := db.Exec("UPDATE helve_audit SET at = 'noon' WHERE seq = 8"); err == nil { // only SQLite takes it
			expect.Equal(t, brokenAt(r.Verify(r.ctx)), any(int64(8)))
		}
	})
}

func TestAnEarlierHeadShowsACutTail(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, db := bare(t, database, byHand), dbtest.Connect(t, database)
		r.fill(5)
		short := expect.Must(r.Head(r.ctx))
		r.fill(3)
		var kept govern.Head
		expect.OK(t, kept.UnmarshalText([]byte(expect.Must(r.Verify(r.ctx, short)).String()+"\n")))

		expect.Must(db.Exec("DELETE FROM helve_audit WHERE seq > 5"))
		expect.Must(db.Exec("UPDATE helve_meta SET value = $1 WHERE name = 'head'", short.String()))
		expect.Equal(t, brokenAt(r.Verify(r.ctx)), nil)
		expect.Equal(t, brokenAt(r.Verify(r.ctx, kept)), any(int64(6)))
		r.fill(10)
		expect.Equal(t, brokenAt(r.Verify(r.ctx, short, kept)), any(int64(8)))
		expect.Error(t, kept.UnmarshalText([]byte("8:abc")), "64 hexadecimal digits")
	})
}

func TestTheLogIsExportedAsJSONLinesAndPaged(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		r.fill(3300)
		var text strings.Builder
		filter := govern.RecordFilter{Principal: "u0", Tool: "t0"}
		expect.OK(t, r.Export(r.ctx, &text, filter))
		var exported, paged []govern.Record
		for line := range strings.Lines(text.String()) {
			var record govern.Record
			expect.OK(t, json.Unmarshal([]byte(line), &record))
			exported = append(exported, record)
			expect.Equal(t, record.Seq, 6*int64(len(exported)))
		}
		for range 6 {
			paged = append(paged, expect.Must(r.Records(r.ctx, filter))...)
			filter.Before = paged[len(paged)-1].Seq
		}
		slices.Reverse(paged)
		expect.Equal(t, []any{len(exported), exported}, []any{550, paged})
	})
}

func TestSecretsAreNowhereInTheDatabaseOrTheLog(t *testing.T) {
	const secret = "hunter2-sesame"
	each(t, func(t *testing.T, database string) {
		var log logged
		r := open(t, database, log.option(), govern.WithLease(3*time.Second), govern.WithWebhook("http://"+closedAddress(t)+"/"+secret, webhookSecret),
			govern.WithRules(govern.Rule{When: `tool.name == "wipe" && {"a": true}[args.token]`, Deny: true}))
		handle, _, release := held()
		r.set(helve.Definition{Name: "fails", Risk: helve.R2}, returning(nil, errors.New("bad token "+secret)))
		r.set(helve.Definition{Name: "panics", Risk: helve.R2}, func(context.Context, json.RawMessage) (any, error) { panic(secret) })
		r.set(helve.Definition{Name: "book"}, nil, helve.WithUndo(func(context.Context, any, json.RawMessage) error { return errors.New(secret) }))
		r.set(helve.Definition{Name: "copy", Risk: helve.R2, Background: true}, func(ctx context.Context, args json.RawMessage) (any, error) {
			helve.ReportProgress(ctx, helve.Progress{Message: secret})
			return handle(ctx, args)
		})
		defer release()
		arguments := `{"text":"in-the-open","token":"` + secret + `"}`
		for _, tool := range []string{"look", "jot", "pay", "wipe", "never", "absent", "fails", "panics"} {
			r.send(ann, helve.Call{Name: tool, Arguments: []byte(arguments), IdempotencyKey: secret + tool})
		}
		for _, faulty := range []string{`{"token":"%s`, `{"token":%s}`, `{"token":["%s",1]}`, `{"tokne":"%s"}`, `{"token":"%s","n":"x"}`, `{"token":"%[1]s%[1]s%[1]s"}`, `"%s"`} {
			fails(t, r.call("pay", fmt.Sprintf(faulty, secret)), helve.CodeInvalidArguments)
		}
		booked, copying := r.pass(r.ask("book", arguments)).ID, r.ask("copy", arguments)
		expect.Contains(t, r.ran()[0].arguments, secret)
		expect.Must(r.Undo(r.ctx, booked, ann))
		eventually(t, "all had been quoted", func() bool {
			return r.op(booked).Reason != "" && r.op(copying).Progress != nil && log.has("not delivered")
		})

		stored := dump(t, database)
		expect.Contains(t, stored, "in-the-open", "helve_notify")
		for _, text := range []string{stored, log.String()} {
			if i := strings.Index(text, secret[:7]); i >= 0 {
				t.Errorf("the secret is in %q", text[max(i-200, 0):i+7])
			}
		}
	})
}
