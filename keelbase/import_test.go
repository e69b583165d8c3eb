package keelbase_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/keelbase"
)

func setting(baseURL, tools string) []byte {
	return []byte(`{"baseUrl":"` + baseURL + `","audience":"room-desk","tools":[` + tools + `]}`)
}

func TestImportedToolsSendWhatKeelBaseWould(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s %s %s", r.Method, r.RequestURI, expect.Must(io.ReadAll(r.Body))) //nolint:gosec // a service that echoes
	}))
	defer server.Close()
	const rest = `"path":"/rooms/{room}","queryParams":["tags"],"parameters":[{"name":"room"},{"name":"tags","type":"array"},{"name":"day"},{"name":"n","type":"integer"}]`
	for name, c := range map[string]struct{ method, arguments, want string }{
		"a read has only a query":    {"GET", `{"room":"a b/c","day":"x&y","n":2}`, "GET /v1/rooms/a%20b%2Fc?day=x%26y&n=2 "},
		"lists are joined by commas": {"GET", `{"room":"1","tags":["a",2]}`, "GET /v1/rooms/1?tags=a,2 "},
		"null is dropped":            {"GET", `{"room":"1","day":null}`, "GET /v1/rooms/1 "},
		"the rest is the body":       {"POST", `{"room":"1","tags":["a"],"day":"[1]","n":2}`, `POST /v1/rooms/1?tags=a {"day":"[1]","n":2}`},
		"DELETE has a body":          {"DELETE", `{"room":"1","day":"mon"}`, `DELETE /v1/rooms/1 {"day":"mon"}`},
		"even an empty one":          {"delete", `{"room":"1"}`, `DELETE /v1/rooms/1 {}`},
	} {
		t.Run(name, func(t *testing.T) {
			source := expect.Must(keelbase.Import(setting(server.URL+"/v1", `{"name":"t","method":"`+c.method+`",`+rest+`}`), keelbase.Options{}))
			reg := helvetest.Registry(t, expect.Must(endpoint.Service{}.Tools(source.Operations...))...)
			expect.Equal(t, helvetest.Call[string](t, reg, "t", c.arguments), c.want)
			helvetest.Fail(t, reg, "t", `{"room":""}`, helve.CodeInvalidArguments)
			helvetest.Fail(t, reg, "t", `{"room":"1","admin":true}`, helve.CodeInvalidArguments)
		})
	}
}

func TestOnlyATrustedSourceLowersRisk(t *testing.T) {
	for fields, want := range map[string][2]helve.Risk{ // untrusted, trusted
		`"method":"GET"`:                                    {helve.R1, helve.R1},
		`"method":"GET","riskLevel":"R0"`:                   {helve.R1, helve.R0},
		`"method":"GET","riskLevel":"R4"`:                   {helve.R4, helve.R4},
		`"method":"GET","revokePath":"/x"`:                  {helve.R3, helve.R3},
		`"method":"POST","riskLevel":null`:                  {helve.R3, helve.R3},
		`"method":"POST","riskLevel":"r1"`:                  {helve.R3, helve.R1},
		`"method":"PUT","riskLevel":"R5"`:                   {helve.R5, helve.R5},
		`"method":"GET","riskLevel":"R1","revokePath":null`: {helve.R1, helve.R1},
	} {
		for i, trusted := range []bool{false, true} {
			source := expect.Must(keelbase.Import(setting("http://rooms.example", `{"name":"t","path":"/x",`+fields+`}`), keelbase.Options{Trusted: trusted}))
			if got := source.Operations[0].Risk(); got != want[i] {
				t.Errorf("%s, trusted %t: got %s, want %s", fields, trusted, got, want[i])
			}
		}
	}
}

const ping = `{"name":"ping","method":"GET","path":"/ping"}`

func TestABadToolLeavesTheOthers(t *testing.T) {
	const t1 = `{"name":"t","method":"POST","path":"/x",`
	for tool, want := range map[string]string{
		`7`:  "tools[1] is skipped",
		ping: "ping is skipped: an earlier tool",
		`{"name":"a b","method":"GET","path":"/x"}`:          "tools[1] is skipped",
		`{"name":"t","method":"TRACE","path":"/x"}`:          "t is skipped: its method",
		`{"name":"t","method":"GET","path":".example.org/"}`: "must start with /",
		t1 + `"riskLevel":"R9"}`:                             "t is skipped: its riskLevel",
		t1 + `"riskLevel":5}`:                                "t is skipped: its riskLevel",
		t1 + `"parameters":{"a":1}}`:                         "t is skipped: its parameters",
		t1 + `"parameters":[{"name":"a"},{"name":"a"}]}`:     "t is skipped: each parameter",
		t1 + `"parameters":[{"name":"a","type":"date"}]}`:    `t: "a" has the unknown type`,
		t1 + `"revokePath":"http://other.example/{id}"}`:     "t: its revokePath is dropped",
	} {
		source := expect.Must(keelbase.Import(setting("http://rooms.example", ping+","+tool), keelbase.Options{}))
		expect.Contains(t, fmt.Sprint(source.Warnings), want)
		expect.Equal(t, len(source.Operations) == 1, source.Warnings[0].Skipped)
	}
}

func TestImportReadsTheFormsPeopleSave(t *testing.T) {
	bare := string(setting("http://rooms.example", ping))
	want := expect.Must(keelbase.Import([]byte(bare), keelbase.Options{}))
	expect.Equal(t, []string{want.Audience, want.Operations[0].Server}, []string{"room-desk", "http://rooms.example"})
	for _, text := range []string{
		`{"type":"string","value":` + jsontree.Quote(bare) + `}`,
		`{"value":` + bare + `}`,
		"\uFEFF" + bare,
		"baseUrl: http://rooms.example\r\naudience: room-desk\r\ntools:\r\n- {name: ping, method: GET, path: /ping}\r\n",
	} {
		expect.Equal(t, expect.Must(keelbase.Import([]byte(text), keelbase.Options{})), want)
	}
	for _, text := range []string{"", "[]", `{"tools":{}}`, `{"value":"{"}`, `{"openapi":"3.1.0"}`, "{"} {
		_, err := keelbase.Import([]byte(text), keelbase.Options{})
		expect.Error(t, err, "keelbase: ")
	}
}

func TestAnUnfitBaseURLIsNeitherUsedNorShown(t *testing.T) {
	source := expect.Must(keelbase.Import(setting("http://ann:"+secret+"@rooms.example", ping), keelbase.Options{}))
	expect.Contains(t, fmt.Sprint(source.Warnings), "configure one")
	expect.Lacks(t, fmt.Sprint(source), secret)
}

func FuzzImport(f *testing.F) {
	f.Add(setting("http://rooms.example", ping))
	f.Add(setting("", `{"name":"t","method":"DELETE","path":"/{a}/{b}","riskLevel":"R0","revokePath":"/{x}","queryParams":["c"],
		"parameters":[{"name":"a","type":"object"},{"name":"c","type":"array"},{"name":"d","type":"array","required":true}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		source, _ := keelbase.Import(data, keelbase.Options{})
		for _, op := range source.Operations {
			expect.Equal(t, op.Method == http.MethodGet || op.Risk() >= helve.R3, true)
		}
		expect.OK(t, helve.NewRegistry().Add(expect.Must(endpoint.Service{}.Tools(source.Operations...))...))
		document, _, err := exporter(source.Operations...).Export()
		expect.OK(t, err)
		expect.Equal(t, expect.Must(keelbase.Import(document, keelbase.Options{Trusted: true})).Warnings, nil)
	})
}
