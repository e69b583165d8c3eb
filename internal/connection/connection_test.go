package connection

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var ann = helve.Principal{ID: "ann", Attributes: map[string]string{"org": "acme"}}

// site is two replicas and a provider, which numbers its tokens and takes the client's
// secret only in the form.
type site struct {
	*testing.T
	replicas [2]*Manager
	source   *Source

	issued, refreshes atomic.Int32
	// status, unless it is 0, is the provider's answer.
	status atomic.Int32
	// during is called while the provider has a refresh.
	during atomic.Pointer[func()]
}

func newSite(t *testing.T, database string) *site {
	s := &site{T: t}
	provider := httptest.NewServer(http.HandlerFunc(s.token))
	t.Cleanup(provider.Close)
	client := &oauth2.Config{ClientID: "helve", ClientSecret: "hunter22", Endpoint: oauth2.Endpoint{AuthURL: provider.URL, TokenURL: provider.URL}}
	s.source = &Source{Name: "wiki", Header: "Authorization", OAuth: client, Addresses: []string{"https://wiki.test"}}
	for i := range s.replicas {
		gov := expect.Must(govern.Open(t.Context(), database, govern.WithKey([]byte(strings.Repeat("k", 32))), govern.WithWorkers(0)))
		t.Cleanup(func() { gov.Close() })
		l := ledger.Of(gov)
		l.TenantAttribute = "org"
		s.replicas[i] = NewManager(l, "https://helve.test/base/")
	}
	return s
}

func (s *site) token(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("grant_type") == "refresh_token" {
		s.refreshes.Add(1)
		if during := s.during.Load(); during != nil {
			(*during)()
		}
	}
	w.Header().Set("Content-Type", "application/json")
	status := int(s.status.Load())
	if r.FormValue("client_secret") != "hunter22" {
		status = http.StatusUnauthorized
	}
	if status != 0 {
		w.WriteHeader(status)
		fmt.Fprint(w, `{"error":"bad refresh-1"}`)
		return
	}
	fmt.Fprintf(w, `{"access_token":"access-%d","refresh_token":"refresh-%[1]d","expires_in":3600}`, s.issued.Add(1))
}

// begin returns the query of the callback that would finish a new attempt.
func (s *site) begin() url.Values {
	query := expect.Must(url.Parse(expect.Must(s.replicas[0].Begin(s.Context(), ann, s.source)))).Query()
	expect.Equal(s, query.Get("redirect_uri"), "https://helve.test/base/connections/wiki/callback")
	expect.Equal(s, query.Get("code_challenge_method"), "S256")
	return url.Values{"state": query["state"], "code": {"good"}}
}

func (s *site) finish(p helve.Principal, callback url.Values) error {
	return s.replicas[1].Finish(s.Context(), p, s.source, callback)
}

func (s *site) edit(f func(*row)) {
	expect.OK(s, s.replicas[0].change(s.Context(), ann, s.source, func(t *ledger.Txn, r *row) error {
		f(r)
		r.save(t)
		return nil
	}))
}

// connectStale connects ann, with a token that has expired.
func (s *site) connectStale() {
	expect.OK(s, s.finish(ann, s.begin()))
	s.edit(func(r *row) {
		r.Account.RefreshAt = time.Now().Add(-time.Minute)
		r.Account.ExpiresAt = r.Account.RefreshAt
	})
}

func (s *site) credential(replica int, p helve.Principal) (string, error) {
	c, err := s.replicas[replica].Credential(helve.WithPrincipal(s.Context(), p), s.source)
	return c.Value, err
}

func (s *site) expectNotConnected(p helve.Principal, why string) {
	s.Helper()
	_, err := s.credential(0, p)
	expect.Error(s, err, why, "https://helve.test/base/connections/wiki?for=")
	expect.Lacks(s, err.Error(), "refresh-")
	expect.Equal(s, errors.Is(err, change.ErrNotConnected), true)
}

func TestConnections(t *testing.T) {
	for name, test := range map[string]func(*site){
		"a callback works once, for whoever began": callbackWorksOnce,
		"a crowd refreshes once":                   crowdRefreshesOnce,
		"a token that gets a 401 is refreshed":     refusedTokenIsRefreshed,
		"only a refusal ends a connection":         onlyRefusalEnds,
		"a dead replica's claim runs out":          deadClaimRunsOut,
		"a refresh revives nothing":                refreshRevivesNothing,
		"a refresh survives a rotation":            refreshSurvivesRotation,
		"a token goes to no new place":             tokenGoesNowhereNew,
	} {
		t.Run(name, func(t *testing.T) {
			dbtest.Each(t, func(t *testing.T, database string) { test(newSite(t, database)) })
		})
	}
}

func callbackWorksOnce(s *site) {
	namesake := helve.Principal{ID: "ann", Attributes: map[string]string{"org": "other"}}
	expect.Error(s, s.finish(ann, url.Values{"code": {"good"}}), "Nothing was connected")
	late := s.begin()
	s.edit(func(r *row) { r.Attempt.ExpiresAt = time.Now().Add(-time.Second) })
	expect.Error(s, s.finish(ann, late), "Nothing was connected")
	denied := s.begin()
	expect.Error(s, s.finish(ann, url.Values{"state": denied["state"], "error": {"access_denied"}}), "access_denied")
	expect.Error(s, s.finish(ann, denied), "used already")

	callback := s.begin()
	expect.Error(s, s.finish(ann, url.Values{"state": {"wrong"}, "code": {"good"}}), "Nothing was connected")
	expect.Error(s, s.finish(namesake, callback), "Nothing was connected")
	s.expectNotConnected(ann, "has not connected")
	expect.OK(s, s.finish(ann, callback))
	expect.Error(s, s.finish(ann, callback), "used already")
	expect.Equal(s, expect.Must(s.credential(0, ann)), "Bearer access-1")
	s.expectNotConnected(namesake, "has not connected")
}

func crowdRefreshesOnce(s *site) {
	s.connectStale()
	s.during.Store(new(func() { time.Sleep(2 * pollEvery) }))
	var crowd sync.WaitGroup
	values := make([]string, 20)
	for i := range values {
		crowd.Go(func() { values[i], _ = s.credential(i%2, ann) })
	}
	crowd.Wait()
	for _, value := range values {
		expect.Equal(s, value, "Bearer access-2")
	}
	expect.Equal(s, s.refreshes.Load(), 1)
}

func refusedTokenIsRefreshed(s *site) {
	expect.OK(s, s.finish(ann, s.begin()))
	for replica := range s.replicas { // the second has had its 401 late
		s.replicas[replica].Refused(helve.WithPrincipal(s.Context(), ann), s.source, "Bearer access-1")
		expect.Equal(s, expect.Must(s.credential(replica, ann)), "Bearer access-2")
	}
	expect.Equal(s, s.refreshes.Load(), 1)
}

func onlyRefusalEnds(s *site) {
	s.connectStale()
	s.status.Store(http.StatusServiceUnavailable)
	_, err := s.credential(0, ann)
	expect.Error(s, err, "503", "still connected")
	expect.Lacks(s, err.Error(), "refresh-1")

	s.edit(func(r *row) { r.Account.ExpiresAt = time.Now().Add(time.Hour) })
	expect.Equal(s, expect.Must(s.credential(0, ann)), "Bearer access-1")

	s.status.Store(http.StatusBadRequest)
	s.expectNotConnected(ann, "must connect again")
	s.expectNotConnected(ann, "must connect again")
	expect.Equal(s, s.refreshes.Load(), 3)
}

func deadClaimRunsOut(s *site) {
	s.connectStale()
	s.edit(func(r *row) {
		r.Account.Claim = "dead"
		r.Account.ClaimedUntil = time.Now().Add(4 * pollEvery)
	})
	expect.Equal(s, expect.Must(s.credential(0, ann)), "Bearer access-2")
}

func refreshRevivesNothing(s *site) {
	s.connectStale()
	s.during.Store(new(func() { expect.OK(s, s.replicas[1].Disconnect(s.Context(), ann, s.source)) }))
	s.expectNotConnected(ann, "has not connected")
}

func refreshSurvivesRotation(s *site) {
	s.connectStale()
	s.during.Store(new(func() { expect.OK(s, s.replicas[1].ledger.Rotate(s.Context(), ann)) }))
	expect.Equal(s, expect.Must(s.credential(0, ann)), "Bearer access-2")
	expect.Equal(s, expect.Must(s.credential(1, ann)), "Bearer access-2")
}

func tokenGoesNowhereNew(s *site) {
	s.connectStale()
	original := *s.source
	for _, move := range []func(){
		func() { s.source.Addresses = []string{"https://other.test"} },
		func() { s.source.OAuth.Endpoint.TokenURL += "/other" },
		func() { s.source.OAuth.ClientID = "other" },
	} {
		s.source = new(original)
		s.source.OAuth = new(*original.OAuth)
		callback := s.begin()
		move()
		s.expectNotConnected(ann, "have changed")
		expect.Error(s, s.finish(ann, callback), "Nothing was connected")
	}
	expect.Equal(s, s.refreshes.Load(), 0)
}
