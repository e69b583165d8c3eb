package gateway_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/expect"
)

type claims map[string]any

var providerKey = sync.OnceValue(func() *rsa.PrivateKey { return expect.Must(rsa.GenerateKey(rand.Reader, 2048)) })

// provider is an identity provider that signs whatever a test asks for. It takes a code any
// number of times, so that only the gateway can stop a replay.
type provider struct {
	url      string
	keysDown atomic.Bool
	// idTokens has one for each code and PKCE challenge.
	idTokens sync.Map
}

func startProvider(t *testing.T) *provider {
	p := new(provider)
	metadata := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: providerKey().Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/keys" && p.keysDown.Load():
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/token":
			token, ok := p.idTokens.Load(r.FormValue("code") + oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")))
			if !ok {
				w.WriteHeader(http.StatusBadRequest)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			expect.OK(t, json.NewEncoder(w).Encode(claims{"access_token": "opaque", "id_token": token}))
		default:
			metadata.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	metadata.SetIssuer(p.url)
	return p
}

func (p *provider) settings() *gateway.OIDC {
	return &gateway.OIDC{Issuer: p.url, Audience: "mcp", DecisionAudience: "people", ClientID: "console", ClientSecret: "hush", Admins: []string{"platform"}}
}

// sign returns a token of u1's for a minute, with other claims on top.
func (p *provider) sign(more ...claims) string {
	all := claims{"iss": p.url, "sub": "u1", "aud": "mcp", "exp": time.Now().Add(time.Minute).Unix()}
	for _, m := range more {
		maps.Copy(all, m)
	}
	return oidctest.SignIDToken(providerKey(), "k", oidc.RS256, string(expect.Must(json.Marshal(all))))
}

// browser keeps cookies, and follows no redirect.
type browser struct {
	site *site
	http.Client
}

func (s *site) browser() *browser {
	return &browser{s, http.Client{Transport: client.Transport, CheckRedirect: client.CheckRedirect, Jar: expect.Must(cookiejar.New(nil))}}
}

func answerOf(response *http.Response, err error) answer {
	body := expect.Must(response, err).Body
	defer body.Close()
	return answer{response.StatusCode, response.Header, string(expect.Must(io.ReadAll(body)))}
}

func (b *browser) get(path string) answer { return answerOf(b.Get(b.site.url + path)) }

func (b *browser) post(path, form string) answer {
	form += "&csrf=" + regexp.MustCompile(`\b[0-9a-f]{64}\b`).FindString(b.get("/tokens").text)
	return answerOf(b.Post(b.site.url+path, "application/x-www-form-urlencoded", strings.NewReader(form)))
}

// visit begins a sign-in, and returns the path to which the provider sends the browser back.
func (b *browser) visit(p *provider, next string, person claims) string {
	query := expect.Must(url.Parse(b.get("/sign-in/start?next=" + url.QueryEscape(next)).header.Get("Location"))).Query()
	code := rand.Text()
	p.idTokens.Store(code+query.Get("code_challenge"), p.sign(claims{"aud": "console", "nonce": query.Get("nonce")}, person))
	return strings.TrimPrefix(query.Get("redirect_uri"), b.site.url) + "?code=" + code + "&state=" + query.Get("state")
}

func (s *site) signedIn(p *provider, person claims) *browser {
	b := s.browser()
	expect.Equal(s, b.get(b.visit(p, "/", person)).status, http.StatusSeeOther)
	return b
}

func (s *site) pasted(token string) *browser {
	b := s.browser()
	expect.Equal(s, b.post("/sign-in", "token="+token).status, http.StatusSeeOther)
	return b
}
