package govern_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAStoredCallKeepsItsFieldsAndItsNotes(t *testing.T) {
	gov := expect.Must(govern.Open(t.Context(), dbtest.SQLite(t), govern.WithKey(testKey)))
	defer gov.Close()
	r := &rig{Governor: gov, t: t, reg: helve.NewRegistry(helve.WithGate(gov), helve.WithShaping(0))}
	r.set(helve.Definition{Name: "report", Risk: helve.R1, Background: true}, func(context.Context, json.RawMessage) (any, error) {
		return accepted.Answer{Value: json.RawMessage(`{"a":1,"b":2}`), Notes: []string{"There is a next page."}}, nil
	})
	ctx := helve.WithPrincipal(t.Context(), ann)
	id := r.reg.Call(ctx, helve.Call{Name: "report", Arguments: []byte(`{"_fields":["b"]}`)}).Operation
	outcome := r.reg.Call(ctx, helve.Call{Name: "get_operation_outcome", Arguments: []byte(`{"id":"` + id + `","wait_seconds":20}`)})
	expect.Contains(t, outcome.Text(), `"result":{"b":2}}`+"\nThere is a next page.")
	expect.Equal(t, r.runs[0].arguments, `{"unit":"kg"}`)
}
