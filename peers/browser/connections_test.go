package browser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"golang.org/x/oauth2"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/connection"
	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/testkit/expect"
)

// agreeingProvider is at another origin than the console, and sends everyone straight back.
func agreeingProvider(t *testing.T) oauth2.Endpoint {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		answer := url.Values{"state": {r.FormValue("state")}, "code": {"good"}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+answer.Encode(), http.StatusFound) //nolint:gosec // a test's provider
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"access_token":"a-token"}`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return oauth2.Endpoint{AuthURL: server.URL + "/authorize", TokenURL: server.URL + "/token"}
}

func TestAPersonConnectsAndDisconnects(t *testing.T) {
	s := newSite(t)
	server := httptest.NewUnstartedServer(nil)
	s.url = "http://" + server.Listener.Addr().String() + "/helve"
	connections := connection.NewManager(ledger.Of(s.gov), s.url)
	connections.SetSources([]*connection.Source{
		{Name: "wiki", Header: "Authorization", OAuth: &oauth2.Config{ClientID: "helve", Endpoint: agreeingProvider(t)}},
		{Name: "desk", Header: "X-Api-Key"},
	})
	gw := expect.Must(gateway.New(s.gov, hosted.Tools{Toolset: s.tools, Connections: connections}, gateway.Config{URL: s.url}))
	server.Config.Handler = http.StripPrefix("/helve", gw)
	server.Start()
	t.Cleanup(func() {
		gw.Close()
		server.Close()
	})

	p := s.signIn("u17", gateway.RoleUser, "/connections")
	p.click("#connection-wiki .primary")
	p.sees("#connection-wiki .good", "Connected")
	p.typeInto("#connection-desk input[name=key]", "a-key-of-u17")
	p.click("#connection-desk .primary")
	p.sees("#connection-desk .good", "Connected")
	p.clickOnArrival("/connections", "#connection-desk .danger") // which has taken the spot of Connect
	p.sees(".told", "nothing was done")
	p.open("/connections")
	p.click("#connection-wiki .danger")
	p.sees("#connection-wiki .plain", "Not connected")
	p.fitsEveryScreen("connections-with-a-key")
}
