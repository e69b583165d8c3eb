package keelbase_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/keelbase"
)

// ledger has the writes of a service, and what became of each request to revoke one.
type ledger[ID ~int64 | ~string] struct {
	mu      sync.Mutex
	effects map[ID]keelbase.Effect
	revokes int
	audit   []keelbase.Revocation[ID]
}

func (l *ledger[ID]) find(_ context.Context, id ID) (keelbase.Effect, bool, error) {
	defer runtime.Gosched() // gives a second request the chance to overtake
	l.mu.Lock()
	defer l.mu.Unlock()
	effect, found := l.effects[id]
	return effect, found, nil
}

func (l *ledger[ID]) revoke(_ context.Context, _ helve.Principal, id ID) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.effects[id], l.revokes = keelbase.Effect{Owner: l.effects[id].Owner, Revoked: true}, l.revokes+1
	return nil
}

func (l *ledger[ID]) record(_ context.Context, r keelbase.Revocation[ID]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.audit = append(l.audit, r)
}

func (l *ledger[ID]) compensation() keelbase.Compensation[ID] {
	return keelbase.Compensation[ID]{Find: l.find, Revoke: l.revoke, Audit: l.record}
}

func send(h http.Handler, user, method, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequestWithContext(helve.WithPrincipal(context.Background(), helve.Principal{ID: user}), method, path, nil))
	return w
}

func TestARevocationSucceedsOnlyIfTheWriteIsUndone(t *testing.T) {
	for name, c := range map[string]struct {
		user, method, path string
		status             int
		want               string
		audited            keelbase.Outcome
	}{
		"by its owner":       {"ann", "DELETE", "/b/7", 200, `{"idempotent":false,"resultId":7,"status":"revoked"}`, keelbase.Revoked},
		"a second time":      {"ann", "POST", "/b/8", 200, `{"idempotent":true,"resultId":8}`, keelbase.AlreadyRevoked},
		"an invented id":     {"ann", "DELETE", "/b/181474976710655", 404, "compensation.unknown_result_id", keelbase.UnknownID},
		"by somebody else":   {"bob", "DELETE", "/b/7", 403, "compensation.forbidden", keelbase.Forbidden},
		"another's, revoked": {"bob", "DELETE", "/b/8", 403, "compensation.forbidden", keelbase.Forbidden},
		"without an owner":   {"ann", "DELETE", "/b/9", 403, "compensation.forbidden", keelbase.Forbidden},
		"by nobody":          {"", "DELETE", "/b/9", 401, "delegation.missing", ""},
		"no id":              {"ann", "DELETE", "/b/", 400, "compensation.invalid_result_id", ""},
		"not a number":       {"ann", "DELETE", "/b/7x", 400, "compensation.invalid_result_id", ""},
		"too large":          {"ann", "DELETE", "/b/18446744073709551623", 400, "compensation.invalid_result_id", ""},
		"a read":             {"ann", "GET", "/b/7", 405, "compensation.invalid_method", ""},
	} {
		t.Run(name, func(t *testing.T) {
			l := &ledger[int64]{effects: map[int64]keelbase.Effect{7: {Owner: "ann"}, 8: {Owner: "ann", Revoked: true}, 9: {}}}
			w := send(expect.Must(l.compensation().Handler()), c.user, c.method, c.path)
			expect.Equal(t, w.Code, c.status)
			expect.Contains(t, w.Body.String(), c.want)
			expect.Equal(t, l.revokes == 1, c.audited == keelbase.Revoked)
			expect.Equal(t, len(l.audit), min(len(c.audited), 1))
			for _, r := range l.audit {
				expect.Equal(t, []string{r.By.ID, string(r.Outcome)}, []string{c.user, string(c.audited)})
			}
		})
	}
}

func TestTheApplicationDecidesWhoMayRevokeAStringID(t *testing.T) {
	type code string
	c := (&ledger[code]{effects: map[code]keelbase.Effect{"007/a": {Owner: "ann"}}}).compensation()
	c.Allow = func(_ context.Context, by helve.Principal, _ keelbase.Effect) bool { return by.ID == "admin" }
	mux := http.NewServeMux()
	mux.Handle("/b/{id}/cancel", expect.Must(c.Handler()))
	mux.Handle("/last/", expect.Must(c.Handler()))
	expect.Equal(t, send(mux, "ann", "POST", "/b/007%2Fa/cancel").Code, 403)
	expect.JSON(t, send(mux, "admin", "POST", "/b/007%2Fa/cancel").Body.String(), `{"idempotent":false,"resultId":"007/a","status":"revoked"}`)
	expect.JSON(t, send(mux, "admin", "POST", "/last/007%2Fa").Body.String(), `{"idempotent":true,"resultId":"007/a"}`)
}

func TestRequestsAtOnceRevokeOnce(t *testing.T) {
	l := &ledger[int64]{effects: map[int64]keelbase.Effect{7: {Owner: "ann"}}}
	h := expect.Must(l.compensation().Handler())
	var requests sync.WaitGroup
	for range 32 {
		requests.Go(func() { expect.Equal(t, send(h, "ann", "DELETE", "/b/7").Code, 200) })
	}
	requests.Wait()
	expect.Equal(t, []int{l.revokes, len(l.audit)}, []int{1, 32})
}

func TestAFailureIsAuditedButNotShown(t *testing.T) {
	l, failure := &ledger[int64]{effects: map[int64]keelbase.Effect{7: {Owner: "ann"}}}, errors.New("database "+secret)
	inFind, inRevoke := l.compensation(), l.compensation()
	inFind.Find = func(context.Context, int64) (keelbase.Effect, bool, error) { return keelbase.Effect{}, false, failure }
	inRevoke.Revoke = func(context.Context, helve.Principal, int64) error { return failure }
	for i, c := range []keelbase.Compensation[int64]{inFind, inRevoke} {
		w := send(expect.Must(c.Handler()), "ann", "DELETE", "/b/7")
		expect.Equal(t, w.Code, 500)
		expect.Lacks(t, w.Body.String(), secret)
		expect.Equal(t, l.audit[i], keelbase.Revocation[int64]{By: helve.Principal{ID: "ann"}, ID: 7, Outcome: keelbase.Failed, Err: failure})
	}
	_, err := keelbase.Compensation[int]{}.Handler()
	expect.Error(t, err, "Find and Revoke")
}
