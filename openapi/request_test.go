package openapi_test

import (
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

// write saves files, given as names and texts, and returns the path of the first.
func write(t testing.TB, files ...string) string {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		expect.OK(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file[0])), 0o750))
		expect.OK(t, os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600))
	}
	return filepath.Join(dir, files[0])
}

// recorded loads a description against a server that answers with the request it got.
func recorded(t *testing.T, description string) *helve.Registry {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(expect.Must(io.ReadAll(r.Body)))
		mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		if boundary := parameters["boundary"]; boundary != "" {
			body = strings.NewReplacer("--"+boundary, "|", "Content-Disposition: form-data; ", "", "Content-Type: ", "", "\r\n", " ").Replace(body)
		}
		_, _ = io.WriteString(w, strings.Join(strings.Fields(strings.Join([]string{r.RequestURI, r.Header.Get("V"), r.Header.Get("Cookie"), mediaType, body}, " ")), " ")) //nolint:gosec // a test's echo
	}))
	t.Cleanup(server.Close)
	d := expect.Must(openapi.Load(t.Context(), write(t, "api.yaml", description), openapi.Options{}))
	expect.Equal(t, d.Warnings, nil)
	return helvetest.Registry(t, expect.Must(endpoint.Service{BaseURL: server.URL}.Tools(d.Operations...))...)
}

func TestEveryStyleInEveryLocation(t *testing.T) {
	values := []string{`"a b/é"`, `["x",9007199254740993]`, `{"R":1,"G":"y,z"}`}
	for parameter, want := range map[string][3]string{
		"in: path":                               {"/p/a%20b%2F%C3%A9", "/p/x,9007199254740993", "/p/R,1,G,y%2Cz"},
		"in: path, explode: true":                {2: "/p/R=1,G=y%2Cz"},
		"in: path, style: label":                 {"/p/.a%20b%2F%C3%A9", "/p/.x,9007199254740993", "/p/.R,1,G,y%2Cz"},
		"in: path, style: label, explode: true":  {1: "/p/.x.9007199254740993", 2: "/p/.R=1.G=y%2Cz"},
		"in: path, style: matrix":                {"/p/;v=a%20b%2F%C3%A9", "/p/;v=x,9007199254740993", "/p/;v=R,1,G,y%2Cz"},
		"in: path, style: matrix, explode: true": {1: "/p/;v=x;v=9007199254740993", 2: "/p/;R=1;G=y%2Cz"},
		"in: query":                              {"/p?v=a%20b%2F%C3%A9", "/p?v=x&v=9007199254740993", "/p?R=1&G=y%2Cz"},
		"in: query, explode: false":              {1: "/p?v=x,9007199254740993", 2: "/p?v=R,1,G,y%2Cz"},
		"in: query, style: spaceDelimited":       {1: "/p?v=x%209007199254740993", 2: "/p?v=R%201%20G%20y%2Cz"},
		"in: query, style: pipeDelimited":        {1: "/p?v=x%7C9007199254740993", 2: "/p?v=R%7C1%7CG%7Cy%2Cz"},
		"in: query, style: deepObject":           {2: "/p?v%5BR%5D=1&v%5BG%5D=y%2Cz"},
		"in: header":                             {"/p a b/é", "/p x,9007199254740993", "/p R,1,G,y,z"},
		"in: header, explode: true":              {2: "/p R=1,G=y,z"},
		"in: cookie":                             {"/p v=a%20b%2F%C3%A9", "/p v=x; v=9007199254740993", "/p R=1; G=y%2Cz"},
		"in: cookie, explode: false":             {1: "/p v=x,9007199254740993", 2: "/p v=R,1,G,y%2Cz"},

		"in: query, content: {application/json: {schema: {}}}": {1: "/p?v=%5B%22x%22%2C9007199254740993%5D"},
	} {
		path := map[bool]string{true: "/p/{v}", false: "/p"}[strings.HasPrefix(parameter, "in: path")]
		tools := recorded(t, fmt.Sprintf("openapi: 3.0.3\npaths: {%q: {get: {operationId: op, parameters: [{name: v, schema: {}, %s}]}}}", path, parameter))
		for i, value := range values {
			if got := helvetest.Call[string](t, tools, "op", `{"v":`+value+`}`); want[i] != "" && got != want[i] {
				t.Errorf("%s with %s:\n got %s\nwant %s", parameter, value, got, want[i])
			}
		}
	}
}

func TestEveryCollectionFormatOfVersion2(t *testing.T) {
	for format, want := range map[string]string{"csv": "1,2", "ssv": "1%202", "tsv": "1%092", "pipes": "1%7C2", "multi": "1&v=2"} {
		list := "type: array, items: {type: integer}, collectionFormat: " + format
		tools := recorded(t, "swagger: '2.0'\nhost: example.com\nbasePath: /v1\npaths: {/p: {get: {parameters: [{name: v, in: query, "+list+"}]}, post: {parameters: [{name: v, in: formData, required: true, "+list+"}]}}}")
		expect.Equal(t, helvetest.Call[string](t, tools, "get_p", `{"v":[1,2]}`), "/v1/p?v="+want)
		expect.Equal(t, helvetest.Call[string](t, tools, "post_p", `{"v":[1,2]}`), "/v1/p application/x-www-form-urlencoded v="+want)
	}
}

func TestEveryKindOfBody(t *testing.T) {
	const fields = "{schema: {properties: {id: {type: string}, n: {type: integer, nullable: true, default: 3}, l: {type: array}, o: {type: object}, f: {type: string, format: binary}}}"
	for _, c := range [][3]string{
		{"application/json: " + fields + "}", `"body_id":"b","n":null,"o":"{\"k\":[1]}"`, `application/json {"id":"b","n":null,"o":{"k":[1]}}`},
		{"application/xml: {}, application/merge-patch+json: " + fields + "}", `"l":[]`, `application/merge-patch+json {"l":[]}`},
		{"application/json: {schema: {type: array, items: {properties: {a: {type: integer}}}}}", `"body":"[{\"a\":\"1\"}]"`, `application/json [{"a":1}]`},
		{"'*/*': {schema: {type: integer}}", `"body":7`, `application/json 7`},
		{"application/json: {schema: {properties: {a: {}}, additionalProperties: true}}", `"z":1`, `application/json {"z":1}`},
		{"application/json: {schema: {oneOf: [{properties: {a: {}}}, {properties: {b: {}}}]}}", `"b":1`, `application/json {"b":1}`},
		{"application/x-www-form-urlencoded: " + fields + "}", `"body_id":"a&b=c","l":[1,2],"o":{"n":1}`, `application/x-www-form-urlencoded id=a%26b%3Dc&l=1&l=2&o%5Bn%5D=1`},
		{"application/x-www-form-urlencoded: " + fields + ", encoding: {l: {explode: false}, o: {contentType: application/json}}}", `"l":[1,2],"o":{}`, `application/x-www-form-urlencoded l=1,2&o=%7B%7D`},
		{"multipart/form-data: " + fields + "}", `"l":[1,2],"o":{"k":1},"f":"data:image/png;base64,cG5n"`,
			`multipart/form-data | name="l" 1 | name="l" 2 | name="o" application/json {"k":1} | name="f"; filename="f" image/png png |--`},
		{"text/plain: {schema: {type: string}}", `"body":"hi"`, `text/plain hi`},
		{"application/octet-stream: {}", `"body":"data:;base64,cG5n"`, `application/octet-stream png`},
	} {
		tools := recorded(t, "openapi: 3.1.0\nservers: [{url: /v2}]\npaths: {'/p/{id}': {patch: {operationId: op, requestBody: {content: {"+c[0]+"}}}}}")
		expect.Equal(t, helvetest.Call[string](t, tools, "op", `{"id":"1",`+c[1]+`}`), "/v2/p/1 "+c[2])
	}
}
