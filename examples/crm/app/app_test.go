package app_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/examples/crm/app"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

func open(t *testing.T, database string) (*app.App, *helve.Registry) {
	crm := expect.Must(app.New(t.Context(), database))
	t.Cleanup(func() { expect.OK(t, crm.Close()) })
	return crm, helvetest.Registry(t, crm.Tools...)
}

func countFollowups(t *testing.T, tools helve.Toolset) int {
	return helvetest.Call[helve.Page[app.Followup]](t, tools, "list_followups", `{}`).Total
}

func TestOnlyHandlersWithARouteAndNoSkipAreTools(t *testing.T) {
	_, tools := open(t, ":memory:")
	risks := map[string]helve.Risk{}
	for _, def := range tools.Definitions(t.Context()) {
		risks[def.Name] = def.Risk
	}
	expect.Equal(t, risks, map[string]helve.Risk{
		"list_customers": helve.R1, "get_customer": helve.R1, "create_customer": helve.R3, "update_customer": helve.R3, "delete_customer": helve.R4,
		"list_followups": helve.R1, "create_followup": helve.R3, "batch_create_followups": helve.R3, "cancel_followup": helve.R3,
	})
}

func TestCustomersAreFilteredAndPaged(t *testing.T) {
	_, tools := open(t, ":memory:")
	for arguments, want := range map[string]struct {
		total int
		names []string
	}{
		`{"keyword":"ACME"}`:                         {2, []string{"Acme Foods", "Acme Tools"}},
		`{"keyword":"acme","include_archived":true}`: {3, []string{"Acme Foods", "Acme Print", "Acme Tools"}},
		`{"stage":"churned"}`:                        {1, []string{"Dunmoss Textiles"}},
		`{"page":"2","limit":2}`:                     {5, []string{"Birchline Freight", "Cobalt Reed Labs"}},
		`{"page":9}`:                                 {5, nil},
		`{"keyword":"%"}`:                            {0, nil},
	} {
		page := helvetest.Call[helve.Page[app.Customer]](t, tools, "list_customers", arguments)
		var names []string
		for _, c := range page.Items {
			names = append(names, c.Name)
		}
		expect.Equal(t, []any{arguments, page.Total, names}, []any{arguments, want.total, want.names})
	}
	expect.Contains(t, helvetest.Fail(t, tools, "list_customers", `{"stage":"vip"}`, helve.CodeInvalidArguments), "lead")
}

func TestANestedBodyIsCheckedAndStored(t *testing.T) {
	_, tools := open(t, ":memory:")
	const start = `{"name":"Elmwick Glass","email":"kiln@elmwick.example","address":`
	failure := helvetest.Fail(t, tools, "create_customer", start+`{"city":"Bern","country":"CHE"}}`, helve.CodeInvalidArguments)
	expect.Contains(t, failure, "/address/country")
	helvetest.Call[app.Customer](t, tools, "create_customer", start+`"{\"city\":\"Bern\",\"country\":\"CH\"}"}`)
	expect.JSON(t, helvetest.Call[string](t, tools, "get_customer", `{"id":7}`),
		start+`{"city":"Bern","country":"CH"},"id":7,"stage":"lead","archived":false}`)
}

func TestABatchIsAllOrNothing(t *testing.T) {
	_, tools := open(t, ":memory:")
	failure := helvetest.Fail(t, tools, "batch_create_followups", `{"body":[{"customer_id":1,"title":"a"},{"customer_id":99,"title":"b"}]}`, helve.CodeToolError)
	expect.Contains(t, failure, "400", "no customer 99")
	expect.Equal(t, countFollowups(t, tools), 2)
	helvetest.Call[[]app.Followup](t, tools, "batch_create_followups", `{"body":[{"customer_id":1,"title":"a"},{"customer_id":2,"title":"b"}]}`)
	expect.Equal(t, countFollowups(t, tools), 4)
}

func TestADeletedCustomerTakesItsFollowupsAlong(t *testing.T) {
	database := filepath.Join(t.TempDir(), "crm.db")
	_, tools := open(t, database)
	helvetest.Call[string](t, tools, "delete_customer", `{"id":1}`)
	_, tools = open(t, database) // and is not seeded again
	expect.Contains(t, helvetest.Fail(t, tools, "get_customer", `{"id":1}`, helve.CodeToolError), "404")
	expect.Equal(t, countFollowups(t, tools), 1)
}

// keeper is a gate that keeps what it takes to undo the last write.
type keeper struct {
	runner  *helve.Runner
	stored  helve.StoredCall
	outcome helve.Outcome
}

func (k *keeper) Install(r *helve.Runner) helve.Installation {
	k.runner = r
	return helve.Installation{}
}

func (k *keeper) Pass(ctx context.Context, req *helve.Request, _ helve.Next) helve.Result {
	principal, _ := helve.PrincipalFrom(ctx)
	k.stored = helve.StoredCall{Call: helve.Call{Name: req.Call().Name, Arguments: req.Arguments()}, Fingerprint: req.Fingerprint(), Principal: principal}
	k.outcome = k.runner.Run(ctx, k.stored)
	return k.outcome.Result
}

func TestAFollowupBelongsToItsPrincipalAndCanBeUndone(t *testing.T) {
	crm, tools := open(t, ":memory:")
	gate := new(keeper)
	gated := helve.NewRegistry(helve.WithGate(gate))
	expect.OK(t, gated.Add(crm.Tools...))
	expect.JSON(t, helvetest.Call[string](t, gated, "create_followup", `{"customer_id":2,"title":"Ask about rates"}`),
		`{"id":3,"customer_id":2,"title":"Ask about rates","priority":"normal","owner":"test-user"}`)
	expect.Equal(t, countFollowups(t, tools), 3)
	for range 2 { // an undo may be retried
		expect.OK(t, gate.runner.Undo(t.Context(), gate.stored, gate.outcome.Receipt))
		expect.Equal(t, countFollowups(t, tools), 2)
	}
}

func TestTheCardOfADeleteNamesTheCustomer(t *testing.T) {
	crm, _ := open(t, ":memory:")
	governor := expect.Must(govern.Open(t.Context(), filepath.Join(t.TempDir(), "helve.db")))
	defer governor.Close()
	gated := helve.NewRegistry(helve.WithGate(governor))
	expect.OK(t, gated.Add(crm.Tools...))
	ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: "ann"})
	gated.Call(ctx, helve.Call{Name: "delete_customer", Arguments: []byte(`{"id":4}`)})
	waiting := expect.Must(governor.Operations(t.Context(), govern.OperationFilter{}))
	expect.Equal(t, waiting[0].Preview.Subject, "Delete a customer: Cobalt Reed Labs")
}

func TestAnEditLeavesWhatItDoesNotName(t *testing.T) {
	_, tools := open(t, ":memory:")
	want := helvetest.Call[app.Customer](t, tools, "get_customer", `{"id":3}`)
	expect.Equal(t, helvetest.Call[app.Customer](t, tools, "update_customer", `{"id":3}`), want)
	want.Stage = "active"
	expect.Equal(t, helvetest.Call[app.Customer](t, tools, "update_customer", `{"id":3,"stage":"active"}`), want)
}

func TestTheServiceEnforcesItsOwnRules(t *testing.T) {
	crm, _ := open(t, ":memory:")
	for _, test := range [][4]string{
		{"GET", "/customers?limit=101", "", "limit must be"},
		{"GET", "/customers?stage=vip", "", "stage must be"},
		{"GET", "/customers?include_archived=maybe", "", "true or false"},
		{"POST", "/customers", `{"name":"a","email":"b","address":{"city":"c","country":"NL"}}`, "Email"},
		{"PATCH", "/customers/1", `{"email":"b"}`, "Email"},
		{"PATCH", "/customers/1", `{"stage":"vip"}`, "Stage"},
		{"POST", "/followups", `{"customer_id":1,"title":"a","due":"soon"}`, "Due"},
		{"POST", "/followups/batch", `[]`, "min"},
		{"POST", "/followups/batch", `[{"customer_id":1}]`, "Title"},
	} {
		w := httptest.NewRecorder()
		crm.Router.ServeHTTP(w, httptest.NewRequest(test[0], test[1], strings.NewReader(test[2])))
		expect.Equal(t, w.Code, http.StatusBadRequest)
		expect.Contains(t, w.Body.String(), test[3])
	}
}

func TestTheOpenAPIFileGivesTheSameTools(t *testing.T) {
	crm, local := open(t, ":memory:")
	server := httptest.NewServer(crm.Router)
	defer server.Close()
	description := expect.Must(openapi.Load(t.Context(), "../openapi.yaml", openapi.Options{}))
	expect.Equal(t, append(description.Warnings, description.Validate(t.Context())...), nil)
	remote := helvetest.Registry(t, expect.Must(endpoint.Service{BaseURL: server.URL}.Tools(description.Operations...))...)

	expect.Equal(t, len(description.Operations), len(crm.Tools))
	for _, want := range local.Definitions(t.Context()) {
		got, _ := remote.Lookup(t.Context(), want.Name)
		expect.Equal(t, []any{got.Name, got.Risk, got.Undoable, got.Previewed}, []any{want.Name, want.Risk, want.Undoable, want.Previewed})
		expect.JSON(t, got.InputSchema, string(want.InputSchema))
	}
	created := helvetest.Call[app.Followup](t, remote, "create_followup", `{"customer_id":1,"title":"Call back"}`)
	expect.Equal(t, created.Owner, "guest")
	expect.Equal(t, countFollowups(t, remote), 3)
}
