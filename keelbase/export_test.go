package keelbase_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/delegation"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/keelbase"
)

type op = endpoint.Operation

func query(schema string, encoding endpoint.Encoding) []endpoint.Param {
	return []endpoint.Param{{Name: "q", In: endpoint.InQuery, Schema: []byte(schema), Encoding: encoding}}
}

func body(properties, required string) *endpoint.Body {
	return &endpoint.Body{Schema: []byte(`{"type":"object","properties":{` + properties + `},"required":[` + required + `]}`)}
}

func exporter(operations ...op) keelbase.Exporter {
	for i := range operations {
		o := &operations[i]
		o.Definition.Name, o.Method, o.Path = cmp.Or(o.Definition.Name, "t"), cmp.Or(o.Method, "POST"), cmp.Or(o.Path, "/x")
	}
	return keelbase.Exporter{BaseURL: "http://rooms.example/", Audience: "room-desk", Operations: operations}
}

func TestExportSaysOnlyWhatKeelBaseWouldDeliver(t *testing.T) {
	const list, none = `{"type":"array","items":{"type":"integer","minimum":1}}`, `"parameters":[]`
	plain, result := endpoint.Encoding{}, func(schema string) helve.Definition { return helve.Definition{OutputSchema: []byte(schema)} }
	for name, c := range map[string]struct {
		op            op
		want, warning string // want is "" for a skipped tool
	}{
		"a query on a write":           {op{Params: query(`{"type":"boolean"}`, plain)}, `"queryParams":["q"],"riskLevel":"R3"`, ""},
		"a lower-case read":            {op{Method: "get"}, `"method":"GET","path":"/x","parameters":[],"riskLevel":"R1"`, ""},
		"an enum":                      {op{Params: query(`{"enum":["a","b"],"default":"a"}`, plain)}, `"type":"string","description":"(enum: [\"a\",\"b\"], default: \"a\")"`, ""},
		"a nullable number":            {op{Body: body(`"n":{"anyOf":[{"type":"null"},{"type":"integer","maximum":9}]}`, `"n"`)}, `"type":"integer","description":"(maximum: 9)","required":true`, ""},
		"a list or a string":           {op{Body: body(`"n":{"oneOf":[`+list+`,{"type":"string"}]}`, "")}, `"name":"n","type":"string"`, ""},
		"a joined list":                {op{Params: query(list, endpoint.Encoding{Explode: new(false)})}, `"string","description":"A list of integers with commas between them. (minimum: 1)"`, ""},
		"a repeated list":              {op{Params: query(list, plain)}, `"integer","description":"One value only. (minimum: 1)"`, "takes one value"},
		"a repeated pair":              {op{Params: query(`{"type":"array","minItems":2}`, plain)}, none, "cannot repeat"},
		"JSON in a query":              {op{Params: query(list, endpoint.Encoding{MediaType: "application/json"})}, `JSON text with the schema {\"type\":\"array\"`, ""},
		"an object in a query":         {op{Params: query(`{"type":"object"}`, plain)}, none, `"q" is dropped`},
		"an optional list":             {op{Body: body(`"ids":`+list, "")}, none, "as a string"},
		"a required list":              {op{Body: body(`"ids":`+list, `"ids"`)}, "", "as a string"},
		"a secret":                     {op{Body: body(`"pin":{"type":"string","writeOnly":true,"default":"1234"}`, "")}, `"description":""`, "is a secret"},
		"a whole body":                 {op{Body: &endpoint.Body{Schema: []byte(list)}}, "", "listed properties"},
		"a form":                       {op{Body: &endpoint.Body{MediaType: "multipart/form-data"}}, "", "only application/json"},
		"a body on GET":                {op{Method: "GET", Body: body(`"a":{}`, `"a"`)}, "", "no body with GET"},
		"a required header":            {op{Params: []endpoint.Param{{Name: "tenant", In: endpoint.InHeader, Required: true}}}, "", "cannot send a header"},
		"a matrix":                     {op{Path: "/{a}", Params: []endpoint.Param{{Name: "a", In: endpoint.InPath, Encoding: endpoint.Encoding{Style: "matrix"}}}}, "", "matrix"},
		"path names are repaired":      {op{Path: "/{Room-ID}/{id}/{7}", Body: body(`"id":{}`, "")}, `"path":"/{room_id}/{path_id}/{path_7}"`, ""},
		"a key cannot be repaired":     {op{Body: body(`"Title":{}`, `"Title"`)}, "", "must match"},
		"the required key wins":        {op{Params: query(`{}`, plain), Body: body(`"q":{}`, `"q"`)}, `"required":true}],"riskLevel"`, "has its name"},
		"a name KeelBase refuses":      {op{Definition: helve.Definition{Name: "Book-Room"}}, "", "rename it"},
		"a forbidden tool":             {op{Definition: helve.Definition{Risk: helve.R5}}, "", "not offered"},
		"HEAD":                         {op{Method: "HEAD"}, "", "cannot send HEAD"},
		"a query in the path":          {op{Path: "/x?a=1"}, "", "query of its own"},
		"a broken path":                {op{Path: "/x/{"}, "", "brace"},
		"a base path":                  {op{BasePath: "api/", Undo: "delete /x/{id}"}, `"path":"/api/x","parameters":[],"riskLevel":"R3","revokePath":"DELETE /api/x/{id}"`, ""},
		"an undo by a numeric id":      {op{Undo: "DELETE /x/{id}", Definition: result(`{"properties":{"id":{"type":"integer"}}}`)}, `"revokePath"`, ""},
		"an undo by a string id":       {op{Undo: "DELETE /x/{id}", Definition: result(`{"properties":{"id":{"type":"string"}}}`)}, `"R3"}`, "to be a number"},
		"an undo by an absent id":      {op{Undo: "DELETE /x/{id}", Definition: result(`{"properties":{"data":{}}}`)}, `"R3"}`, "to be a number"},
		"an undo by a nested id":       {op{Undo: "DELETE /x/{data.id}"}, `"R3"}`, "top-level id"},
		"an undo by an argument":       {op{Path: "/{a}", Undo: "DELETE /{args.a}/{id}"}, `"R3"}`, "top-level id"},
		"an undo with no confirmation": {op{Undo: "DELETE /x/{id}", Definition: helve.Definition{Risk: helve.R2}}, `"revokePath"`, "nothing to revoke"},
	} {
		t.Run(name, func(t *testing.T) {
			document, warnings, err := exporter(c.op).Export()
			expect.OK(t, err)
			tools := jsontree.MustParse(string(document)).Get("tools")
			expect.Contains(t, tools.String(), c.want)
			expect.Equal(t, len(tools.Items) == 0, c.want == "")
			expect.Equal(t, len(warnings), min(len(c.warning), 1))
			for _, w := range warnings {
				expect.Contains(t, w.Reason, c.warning)
				expect.Equal(t, w.Skipped, c.want == "")
			}
		})
	}
}

func TestExportHasOneServerAndOneToolToAName(t *testing.T) {
	e := exporter(op{Server: "http://a.example/v2/", BasePath: "/v1"}, op{}, op{Definition: helve.Definition{Name: "u"}, Server: "http://b.example"})
	e.BaseURL = ""
	document, warnings, err := e.Export()
	expect.OK(t, err)
	expect.Contains(t, string(document), `"baseUrl": "http://a.example/v2"`, `"path": "/x"`)
	expect.Contains(t, fmt.Sprint(warnings), "t is skipped: an earlier tool", "u is skipped: it is on another server")
}

func get(h http.Handler, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w
}

func TestStatusDescribesAHealthyService(t *testing.T) {
	h := exporter(op{Undo: "DELETE /x/{id}"}, op{Definition: helve.Definition{Name: "u"}, Method: "GET"}).Handler(verifier, "/x")
	expect.JSON(t, get(h, "/keelbase/status").Body.String(), `{
		"delegation":{"configured":true,"secretConfigured":true,"audience":"room-desk","issuer":"keelbase","protectedPaths":["/x"]},
		"export":{"enabled":true,"baseUrl":"http://rooms.example","audience":"room-desk"},
		"tools":{"count":2,"names":["t","u"],"riskDistribution":{"R1":1,"R3":1},"revokeCovered":1},
		"warnings":[],"errors":[],"health":{"status":"healthy","summary":"tools: 2, warnings: 0, errors: 0"}}`)
}

func TestStatusSaysWhatIsWrong(t *testing.T) {
	withPassword := keelbase.Exporter{BaseURL: "http://ann:" + secret + "@rooms.example", Audience: "room-desk"}
	for name, c := range map[string]struct {
		exporter     keelbase.Exporter
		verifier     delegation.Verifier
		export       int
		health, want string
	}{
		"a skipped tool":        {exporter(op{Method: "HEAD"}), verifier, 200, "degraded", "t is skipped"},
		"no key":                {exporter(op{}), delegation.Verifier{}, 200, "error", "needs a key"},
		"audiences that differ": {exporter(op{}), delegation.Verifier{Key: key, Audience: "hr"}, 200, "error", "not the exported one"},
		"no audience":           {keelbase.Exporter{BaseURL: "http://rooms.example"}, verifier, 500, "error", "the audience must"},
		"no base URL":           {keelbase.Exporter{Audience: "room-desk"}, verifier, 500, "error", "base URL"},
		"a password in the URL": {withPassword, verifier, 500, "error", "without a user"},
	} {
		t.Run(name, func(t *testing.T) {
			h := c.exporter.Handler(c.verifier)
			status, export := get(h, "/keelbase/status").Body.String(), get(h, "/keelbase/proxy-tools/export")
			expect.Contains(t, status, `"status":"`+c.health+`"`, c.want)
			expect.Equal(t, export.Code, c.export)
			expect.Lacks(t, status+export.Body.String(), secret)
		})
	}
}

// decoded returns the body that a handler reads behind DecodeJSONText.
func decoded(t *testing.T, path, text string) (got string) {
	e := exporter(op{BasePath: "/api", Path: "/x/{id}", Body: body(`"ids":{"type":"array"},"note":{"type":"string"}`, "")}, op{BasePath: "/api", Path: "/x/plain"})
	r := httptest.NewRequest(http.MethodPost, path, strings.NewReader(text))
	r.Header.Set("Content-Type", "application/json")
	e.DecodeJSONText(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		got = string(expect.Must(io.ReadAll(r.Body)))
		expect.Equal(t, r.ContentLength, int64(len(got)))
	})).ServeHTTP(httptest.NewRecorder(), r)
	return got
}

func TestOnlyDeclaredListsAndObjectsAreDecoded(t *testing.T) {
	for name, c := range map[string]struct{ path, body, want string }{ // want is "" for no change
		"a list, but not a note": {"/api/x/1", `{"ids":"[9007199254740993]","note":"[1]"}`, `{"ids":[9007199254740993],"note":"[1]"}`},
		"without the prefix":     {"/x/1", `{"ids":"[]"}`, `{"ids":[]}`},
		"a real list":            {"/api/x/1", `{ "ids": [1] }`, ""},
		"text that is not JSON":  {"/api/x/1", `{"ids":"[1,"}`, ""},
		"a more exact route":     {"/api/x/plain", `{"ids":"[1]"}`, ""},
		"another route":          {"/admin/x/1", `{"ids":"[1]"}`, ""},
		"a huge body":            {"/api/x/1", `{"ids":"[1]"}` + strings.Repeat(" ", 5<<20), ""},
	} {
		if got := decoded(t, c.path, c.body); got != cmp.Or(c.want, c.body) {
			t.Errorf("%s: got %.100s", name, got)
		}
	}
}

func FuzzDecodeJSONText(f *testing.F) {
	f.Add(`{"ids":"[1]","note":"x"}`)
	f.Add(`["ids"]`)
	f.Fuzz(func(t *testing.T, text string) {
		once := decoded(t, "/x/1", text)
		expect.Equal(t, decoded(t, "/x/1", once), once)
	})
}
