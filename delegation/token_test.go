package delegation_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/helve/helve"
	"github.com/helve/helve/delegation"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

var (
	secret   = []byte(strings.Repeat("hush", 8))
	key      = expect.Must(delegation.NewSecret(secret))
	signer   = delegation.Signer{Key: key, Audience: "crm"}
	verifier = delegation.Verifier{Key: key, Audience: "crm"}
	user     = helve.Principal{ID: "u17"}

	whoami = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p, _ := helve.PrincipalFrom(r.Context())
		fmt.Fprint(w, p.ID)
	})
)

// forge signs without the JWT library, so that the two check each other.
func forge(secret []byte, header, claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	text, mac := encode([]byte(header))+"."+encode([]byte(claims)), hmac.New(sha256.New, secret)
	mac.Write([]byte(text))
	return text + "." + encode(mac.Sum(nil))
}

func bearer(claims string) string { return "Bearer " + forge(secret, hs256, "{"+claims+"}") }

const (
	hs256 = `{"alg":"HS256","typ":"JWT"}`
	valid = `"aud":"crm","iss":"keelbase","exp":9999999999`
)

func TestMiddlewareAnswersAsKeelBaseExpects(t *testing.T) {
	good := `{"sub":"7",` + valid + `}`
	unsigned := forge(secret, `{"alg":"none"}`, good)
	hs384 := expect.Must(jwt.NewWithClaims(jwt.SigningMethodHS384, jwt.MapClaims{"sub": "7", "aud": "crm", "iss": "keelbase", "exp": 9e9}).SignedString(secret))
	for name, c := range map[string]struct {
		headers string // one to a line
		status  int
		want    string // the user, or the error's code
	}{
		"a local user":            {bearer(`"sub":"local:7",` + valid), 200, "7"},
		"an OIDC user":            {bearer(`"sub":"local:7","oidcSub":"ann",` + valid), 200, "ann"},
		"a null oidcSub":          {bearer(`"sub":"ann","oidcSub":null,` + valid), 200, "ann"},
		"a bare id":               {bearer(`"sub":9007199254740993,` + valid), 200, "9007199254740993"},
		"one audience of several": {bearer(`"sub":"7","aud":["hr","crm"],"iss":"keelbase","exp":9999999999`), 200, "7"},
		"a lower-case scheme":     {"bearer " + forge(secret, hs256, good), 200, "7"},
		"no header":               {"", 401, "missing"},
		"another scheme":          {"Basic " + forge(secret, hs256, good), 401, "invalid"},
		"no token":                {"Bearer", 401, "invalid"},
		"two headers":             {bearer(`"sub":"7",`+valid) + "\n" + bearer(`"sub":"8",`+valid), 401, "invalid"},
		"not a JWT":               {"Bearer a.b.c", 401, "invalid"},
		"another secret":          {"Bearer " + forge([]byte("other"), hs256, good), 401, "invalid"},
		"forged and expired":      {"Bearer " + forge([]byte("other"), hs256, `{"exp":1}`), 401, "invalid"},
		"no signature":            {"Bearer " + unsigned[:strings.LastIndex(unsigned, ".")+1], 401, "invalid"},
		"another algorithm":       {"Bearer " + hs384, 401, "invalid"},
		"a critical extension":    {"Bearer " + forge(secret, `{"alg":"HS256","crit":["x"]}`, good), 401, "invalid"},
		"no expiry":               {bearer(`"sub":"7","aud":"crm","iss":"keelbase"`), 401, "invalid"},
		"not yet valid":           {bearer(`"sub":"7","nbf":9999999990,` + valid), 401, "invalid"},
		"no subject":              {bearer(valid), 401, "invalid"},
		"an empty subject":        {bearer(`"sub":"local:",` + valid), 401, "invalid"},
		"a malformed oidcSub":     {bearer(`"sub":"7","oidcSub":{},` + valid), 401, "invalid"},
		"expired":                 {bearer(`"sub":"7","aud":"crm","iss":"keelbase","exp":1`), 401, "expired"},
		"another audience":        {bearer(`"sub":"7","aud":"hr","iss":"keelbase","exp":9999999999`), 403, "audience_mismatch"},
		"no audience":             {bearer(`"sub":"7","iss":"keelbase","exp":9999999999`), 403, "audience_mismatch"},
		"another issuer":          {bearer(`"sub":"7","aud":"crm","iss":"other","exp":9999999999`), 403, "issuer_mismatch"},
		"no issuer":               {bearer(`"sub":"7","aud":"crm","exp":9999999999`), 403, "issuer_mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			// A principal that is there already does not stand in for a token.
			w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(helve.WithPrincipal(t.Context(), user), http.MethodGet, "/", nil)
			for header := range strings.Lines(c.headers) {
				r.Header.Add("Authorization", strings.TrimSpace(header))
			}
			verifier.Middleware(whoami).ServeHTTP(w, r)
			expect.Equal(t, w.Code, c.status)
			expect.Equal(t, w.Header().Get("WWW-Authenticate") == "Bearer", c.status == 401)
			if c.status == 200 {
				expect.Equal(t, w.Body.String(), c.want)
			} else {
				expect.Contains(t, w.Body.String(), `{"code":"delegation.`+c.want+`","message":"`)
				expect.Lacks(t, w.Body.String(), "eyJ", user.ID)
			}
		})
	}
}

func TestAPublicKeyIsNeverTakenAsASecret(t *testing.T) {
	text := []byte(public(edKey.Public()))
	_, err := delegation.Verifier{Key: expect.Must(delegation.ParsePEM(text)), Audience: "crm"}.Verify(forge(text, hs256, `{"sub":"7",`+valid+`}`))
	expect.Error(t, err, "delegation.invalid")
}

func TestAnIncompleteVerifierRefusesEverything(t *testing.T) {
	for _, v := range []delegation.Verifier{{}, {Key: key}, {Audience: "crm"}, {Key: key, Audience: "crm", Leeway: time.Hour}} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
		r.Header.Set("Authorization", bearer(`"sub":"7",`+valid))
		v.Middleware(whoami).ServeHTTP(w, r)
		expect.Equal(t, w.Code, 500)
		expect.Error(t, v.Check(), "delegation: ")
	}
}

func TestAnIncompleteSignerGivesNoCredential(t *testing.T) {
	for want, s := range map[string]delegation.Signer{
		"private key": {Audience: "crm"},
		"audience":    {Key: key},
		"lifetime":    {Key: key, Audience: "crm", Lifetime: 2 * time.Hour},
		"a second":    {Key: key, Audience: "crm", Lifetime: 300},
	} {
		_, err := s.Credential()
		expect.Error(t, err, want)
	}
}

func TestATokenHasKeelBasesClaimsAndLastsFiveMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		token := expect.Must(signer.Sign(helve.Principal{ID: "u17", Roles: []string{"admin"}}))
		expect.Equal(t, token, forge(secret, hs256, `{"aud":"crm","exp":946685100,"iat":946684800,"iss":"keelbase","sub":"u17"}`))
		time.Sleep(299 * time.Second)
		expect.Equal(t, expect.Must(verifier.Verify(token)), user)
		time.Sleep(time.Second)
		_, err := verifier.Verify(token)
		expect.Error(t, err, "delegation.expired")
		expect.Equal(t, expect.Must(delegation.Verifier{Key: key, Audience: "crm", Leeway: time.Second}.Verify(token)), user)
	})
}

func TestACallWithoutAPrincipalSendsNothing(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.Error(w, "no use for "+r.Header.Get("Authorization"), http.StatusBadRequest)
	}))
	defer server.Close()
	service := endpoint.Service{BaseURL: server.URL, Credentials: []endpoint.Credential{expect.Must(signer.Credential())}}
	reg := helvetest.Registry(t, expect.Must(service.Tools(endpoint.Operation{Definition: helve.Definition{Name: "me"}, Method: "GET", Path: "/me"}))...)

	expect.Contains(t, reg.Call(t.Context(), helve.Call{Name: "me"}).Text(), "acts for a user")
	expect.Equal(t, requests.Load(), 0)

	echoed := reg.Call(helve.WithPrincipal(t.Context(), user), helve.Call{Name: "me"}).Text()
	expect.Contains(t, echoed, "no use for Bearer")
	expect.Lacks(t, echoed, "eyJ")
}

func FuzzAnIDComesBackAsItWasSigned(f *testing.F) {
	for _, id := range []string{"u17", "local:admin", "local:", " ann ", "\xff", ""} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		if token, err := signer.Sign(helve.Principal{ID: id}); err == nil {
			expect.Equal(t, expect.Must(verifier.Verify(token)).ID, id)
		}
	})
}

func FuzzVerify(f *testing.F) {
	f.Add(hs256, `{"sub":"7",`+valid+`}`)
	f.Add(`{"alg":"none"}`, `null`)
	f.Add(hs256, `{"sub":[],"oidcSub":[],"aud":[1],"exp":1e999}`)
	f.Fuzz(func(t *testing.T, header, claims string) {
		p, err := verifier.Verify(forge(secret, header, claims))
		_, refused := errors.AsType[*delegation.Error](err)
		expect.Equal(t, p.ID == "", refused)
		for _, token := range []string{claims, forge([]byte("other"), header, claims)} {
			_, err = verifier.Verify(token)
			expect.Error(t, err, "delegation.")
		}
	})
}
