package compat

// This file has the application whose operations the HTTP fixtures hold.

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

// fixtureLife is how long a fixture's pending operations, tokens and sessions last.
const fixtureLife = 250 * 365 * 24 * time.Hour

// The items that are ordered. The backend treats the last two specially.
const (
	succeededItem = "lamp"
	deniedItem    = "piano"
	undoneItem    = "chair"
	pendingItem   = "desk"
	failedItem    = "sold-out"
	unknownItem   = "times-out"
)

// shop is a governed registry with the tools of testdata/shop.yaml.
type shop struct {
	t             *testing.T
	gov           *govern.Governor
	reg           *helve.Registry
	authenticator access.Authenticator
	backend       *shopBackend
}

// openShop opens a database until the test ends.
func openShop(t *testing.T, database, key string, options ...govern.Option) *shop {
	options = append(options, govern.WithKey([]byte(key)), govern.WithExpiry(fixtureLife))
	gov, err := govern.Open(t.Context(), database, options...)
	expect.OK(t, err)
	t.Cleanup(func() { expect.OK(t, gov.Close()) })

	backend := new(shopBackend)
	description := expect.Must(openapi.Load(t.Context(), "testdata/shop.yaml", openapi.Options{}))
	tools := expect.Must(endpoint.Service{Handler: backend}.Tools(description.Operations...))
	reg := helve.NewRegistry(helve.WithGate(gov))
	expect.OK(t, reg.Add(tools...))

	authenticator := access.Authenticator{Tokens: access.Tokens{Governor: gov}, SessionLife: fixtureLife}
	return &shop{t: t, gov: gov, reg: reg, authenticator: authenticator, backend: backend}
}

// authenticate returns whom a token stands for.
func (s *shop) authenticate(token string) (access.Caller, error) {
	request := &http.Request{Header: http.Header{"Authorization": {"Bearer " + token}}}
	return s.authenticator.Bearer(request.WithContext(s.t.Context()))
}

func (s *shop) principal(who account) helve.Principal {
	return expect.Must(s.authenticate(who.Token)).Principal()
}

// call makes a call in the customer's conversation.
func (s *shop) call(who customer, call helve.Call) helve.Result {
	call.Conversation = who.Conversation
	return s.reg.Call(helve.WithPrincipal(s.t.Context(), s.principal(who.account)), call)
}

// orderCall has an amount that a float64 cannot hold, and text that encoders like to escape.
func orderCall(who customer, item, secret string) helve.Call {
	const format = `{"X-Tenant":"north","notify":["mail","sms"],"item":%q,"recipient":%q,"note":"<é>","cents":9007199254740993,"pin":%q}`
	return helve.Call{ID: "call_" + item, Name: "place_order", Arguments: fmt.Appendf(nil, format, item, who.PersonalText, secret)}
}

// approve adds an approval, and returns the state that the operation comes to rest in.
func (s *shop) approve(id string, by account) govern.State {
	expect.Must(s.gov.Approve(s.t.Context(), id, s.principal(by)))
	return expect.Must(s.gov.Wait(s.t.Context(), id)).State
}

// undo returns the state that the operation comes to rest in.
func (s *shop) undo(id string, by account) govern.State {
	expect.Must(s.gov.Undo(s.t.Context(), id, s.principal(by)))
	return expect.Must(s.gov.Wait(s.t.Context(), id)).State
}

// shopRequest is a request as the backend got it.
type shopRequest struct {
	Method, URL                         string
	Principal                           string
	Tenant, IdempotencyKey, ContentType string
	Body                                string
}

// shopBackend answers the shop's requests in this process, and records them.
type shopBackend struct {
	mu       sync.Mutex
	requests []shopRequest
}

func (b *shopBackend) received() []shopRequest {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests)
}

func (b *shopBackend) record(r *http.Request, body []byte) {
	principal, _ := helve.PrincipalFrom(r.Context())
	b.mu.Lock()
	defer b.mu.Unlock()
	b.requests = append(b.requests, shopRequest{
		Method:         r.Method,
		URL:            r.Host + r.RequestURI,
		Principal:      principal.ID,
		Tenant:         r.Header.Get("X-Tenant"),
		IdempotencyKey: r.Header.Get("Idempotency-Key"),
		ContentType:    r.Header.Get("Content-Type"),
		Body:           string(body),
	})
}

func (b *shopBackend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body := expect.Must(io.ReadAll(r.Body))
	b.record(r, body)

	switch r.URL.Path {
	case "/v1/customers":
		writeJSON(w, []string{r.URL.Query().Get("text")})
	case "/v1/orders":
		answerOrder(w, body)
	default: // a refund, or the undo of an order
		w.WriteHeader(http.StatusNoContent)
	}
}

func answerOrder(w http.ResponseWriter, body []byte) {
	var order struct{ Item, Recipient string }
	err := json.Unmarshal(body, &order)
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case order.Item == failedItem:
		http.Error(w, "none is left for "+order.Recipient, http.StatusConflict)
	case order.Item == unknownItem:
		w.WriteHeader(http.StatusGatewayTimeout)
	default:
		writeJSON(w, map[string]string{"id": "order-" + order.Item, "recipient": order.Recipient})
	}
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	expect.Must(w.Write(expect.Must(json.Marshal(value))))
}
