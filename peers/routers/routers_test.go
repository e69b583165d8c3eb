package routers

import (
	"net/http"
	"testing"

	"github.com/go-chi/chi/v5"
	echo4 "github.com/labstack/echo/v4"
	"github.com/labstack/echo/v5"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

func tools(t *testing.T, router http.Handler) helve.Toolset {
	operations := append(HelveEndpoints(), Gin{}.HelveEndpoints()...)
	return helvetest.Registry(t, expect.Must(endpoint.Service{Handler: router}.Tools(operations...))...)
}

func TestEachRouterBindsWhatAToolSends(t *testing.T) {
	onGin, onChi, onEcho4, onEcho5, onMux := Gin{}.Router(), chi.NewRouter(), echo4.New(), echo.New(), http.NewServeMux()
	onChi.Get("/invoices/{number:[A-Z]{2}[0-9]+}", GetInvoice)
	onEcho4.PUT("/shelves/:id", RenameShelf)
	onEcho5.GET("/aisles/:aisle/shelves", FindShelves)
	onMux.Handle("GET /notes/{name...}", ReadNote())
	for _, test := range []struct {
		router                http.Handler
		tool, arguments, want string
	}{
		{onGin, "search_orders", `{"shop":4,"state":["open","paid"],"since":"2026-03-01","within":"2s","ids":[1,2]}`,
			`{"filter":{"States":["open","paid"],"Page":1,"Since":"2026-03-01T00:00:00Z","Within":2000000000,"IDs":[1,2]},"shop":"4","user":"test-user"}`},
		{onGin, "place_order", `{"email":"desk@shop.example","price":0.5,"items":["abc"],"hold":90000000000}`, "[abc] for 1m30s"},
		{onGin, "upload_label", `{"copies":2,"file":"fragile"}`, "2 of fragile"},
		{onEcho4, "rename_shelf", `{"id":3,"name":"top"}`, `[3,"top"]`},
		{onEcho5, "find_shelves", `{"aisle":5,"tag":["a,b","c"]}`, `{"Aisle":5,"Tags":["a,b","c"]}`},
		{onChi, "get_invoice", `{"number":"NL42","X-Tenant":"t1","theme":"dark","fields":["a","b"]}`, `["NL42","t1","theme=dark","a|b"]`},
		{onChi, "get_invoice", `{"number":"NL42","X-Tenant":"t1"}`, `["NL42","t1","",""]`},
		{onMux, "read_note", `{"name":"to do?"}`, `["to do?"]`},
	} {
		t.Run(test.tool, func(t *testing.T) {
			expect.Equal(t, helvetest.Call[string](t, tools(t, test.router), test.tool, test.arguments), test.want)
		})
	}
}

func TestWhatARouterWouldRefuseIsNotSent(t *testing.T) {
	unsent := tools(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was sent", r.URL) }))
	for _, test := range [][3]string{
		{"search_orders", `{"shop":4,"state":["lost"]}`, "/state/0"},
		{"place_order", `{"email":"desk","price":1,"items":["abc"]}`, "/email"},
		{"place_order", `{"email":"desk@shop.example","price":0,"items":["abc"]}`, "/price"},
		{"place_order", `{"email":"desk@shop.example","price":1,"items":["ab"]}`, "/items/0"},
		{"place_order", `{"email":"desk@shop.example","price":1,"items":["abc"],"hold":3600000000001}`, "/hold"},
		{"upload_label", `{"copies":2}`, "/file"},
		{"get_invoice", `{"number":"42","X-Tenant":"t1"}`, "/number"},
	} {
		expect.Contains(t, helvetest.Fail(t, unsent, test[0], test[1], helve.CodeInvalidArguments), "- "+test[2]+": ")
	}
}
