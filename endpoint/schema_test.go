package endpoint_test

import (
	"net/http"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/testkit/expect"
)

// A call that was stored when such a body's fields were always required must still run.
func TestWhetherABodyIsOptionalLeavesTheFingerprintAlone(t *testing.T) {
	fingerprint := func(required bool) string {
		body := &endpoint.Body{Required: required, Schema: []byte(`{"required":["a"],"properties":{"a":{"enum":[1,2,1]}}}`)}
		op := endpoint.Operation{Definition: helve.Definition{Name: "send"}, Method: "POST", Path: "/x", Body: body}
		gate := new(keeper)
		reg := helve.NewRegistry(helve.WithGate(gate))
		expect.OK(t, reg.Add(expect.Must(endpoint.Service{Handler: http.NotFoundHandler()}.Tools(op))...))
		reg.Call(t.Context(), helve.Call{Name: "send", Arguments: []byte(`{"a":1}`)})
		return gate.stored.Fingerprint
	}
	const stored = "27544780780aef1685fe12404302f88f871eaef26b3054a5ea689bc1c5e1f09b"
	expect.Equal(t, fingerprint(true), stored)
	expect.Equal(t, fingerprint(false), stored)
}
