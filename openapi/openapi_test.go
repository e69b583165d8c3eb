package openapi_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

func names(d *openapi.Description) (names []string) {
	for _, op := range d.Operations {
		names = append(names, op.Definition.Name)
	}
	return names
}

func TestASchemaBecomesWhatAModelCanUse(t *testing.T) {
	tools := recorded(t, `
openapi: 3.0.0
paths:
  /pets:
    parameters: [{name: X-Key, in: header}, {name: Authorization, in: header}, {name: dry, in: Query, description: Only check., schema: {type: boolean, default: 'false'}}]
    post:
      operationId: createPetHTML
      summary: Add a pet
      requestBody: {content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/Base'}, {required: [id, kind], properties: {
        kind: {type: string, nullable: true, enum: [cat, 1]},
        pin: {type: string, format: password, pattern: '^(?!0)'},
        age: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 9223372036854775807},
        legs: {type: integer, default: '4', enum: ['2', 4], example: '2'},
        chip: {type: string, default: 12},
        tree: {$ref: '#/components/schemas/Tree'}}}]}}}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: x-key}}
  schemas:
    Base: {type: object, required: [name], properties: {id: {type: integer, readOnly: true}, name: {$ref: '#/components/schemas/Name'}}}
    Name: {type: string, minLength: '1.0'}
    Tree: {properties: {kids: {type: array, items: {$ref: '#/components/schemas/Tree'}}}}
`)
	def, _ := tools.Lookup(t.Context(), "create_pet_html")
	expect.Equal(t, fmt.Sprint(def.Description, " ", def.Risk), "Add a pet R3")
	expect.Contains(t, string(def.InputSchema), `"dry":{"type":"boolean","default":false,"description":"Only check."}`, `"name":{"type":"string","minLength":1}`,
		`"kind":{"type":["string","null"],"enum":["cat","1",null]}`, `"exclusiveMinimum":0,"maximum":9223372036854775807`, `"required":["name","kind"]`, `"writeOnly":true`, "(pattern: ^(?!0))",
		`"legs":{"type":"integer","default":4,"enum":[2,4],"examples":[2]}`, `"chip":{"type":"string","default":"12"}`)
	expect.Lacks(t, string(def.InputSchema), `"id"`, "X-Key", "Authorization")
	expect.Equal(t, helvetest.Call[string](t, tools, def.Name, `{"name":"R","kind":null}`), `/pets application/json {"name":"R","kind":null}`)
	expect.Contains(t, helvetest.Fail(t, tools, def.Name, `{"name":"R","kind":"cat","nme":1,"tree":{"kids":[{"kids":[{"kid":1}]}]}}`, helve.CodeInvalidArguments), "/nme", "/tree/kids/0/kids/0/kid")
}

func TestWhatCannotBeAToolIsSkippedAndTheRestLoads(t *testing.T) {
	body := func(ref string) string {
		return "{post: {requestBody: {content: {application/json: {schema: {$ref: '" + ref + "'}}}}}}"
	}
	file := write(t, "in/api.yaml", "openapi: 3.0.0\ninfo: {title: T, version: '1'}\nloop: {$ref: '#/loop'}\npaths:"+
		"\n  /sibling: "+body("parts/a b.yaml#/A")+"\n  /outside: "+body("../outside.json")+"\n  /dangling: "+body("#/nowhere")+"\n  /loop: "+body("#/loop")+
		"\n  /xml: {post: {requestBody: {content: {application/xml: {schema: {properties: {a: {}}}}}}}}\n  /typo: {get: {x-helve: {rsk: R4}}}\n  /off: {get: {x-helve: {skip: true}}}",
		"in/parts/a b.yaml", "\uFEFFA:\r\n  properties: {b: {$ref: '../b.json'}}\r\n", "in/b.json", `{"type":"integer"}`, "outside.json", `{}`)
	d := expect.Must(openapi.Load(t.Context(), file, openapi.Options{}))
	expect.Equal(t, names(d), []string{"post_sibling"})
	expect.JSON(t, d.Operations[0].Body.Schema, `{"properties":{"b":{"type":"integer"}}}`)
	expect.Contains(t, strings.Join(d.Warnings, "\n"), "POST /outside", "allow remote references", `"#/nowhere" leads nowhere`, "in a circle", "only text can be sent as application/xml", `did you mean "risk"`)
	expect.Equal(t, []int{len(d.Warnings), len(d.Files), len(d.Validate(t.Context()))}, []int{5, 3, 1})
	expect.Equal(t, names(expect.Must(openapi.Load(t.Context(), file, openapi.Options{RemoteRefs: true}))), []string{"post_sibling", "post_outside"})
}

func TestAValidDescriptionHasNoFindings(t *testing.T) {
	for _, version := range []string{"swagger: '2.0'", "openapi: 3.0.3", "openapi: 3.1.0"} {
		file := write(t, "api.yaml", version+"\ninfo: {title: T, version: '1'}\npaths: {/a: {get: {responses: {200: {description: OK}}}}}")
		expect.Equal(t, expect.Must(openapi.Load(t.Context(), file, openapi.Options{})).Validate(t.Context()), nil)
	}
	_, err := openapi.Load(t.Context(), write(t, "api.yaml", "paths: {}"), openapi.Options{})
	expect.Error(t, err, "not an OpenAPI description")
}

func TestNamesHoldWhenOperationsAreAddedOrFiltered(t *testing.T) {
	paths := "\n  /a/b: {get: {tags: [x]}}\n  /a-b: {get: {}, put: {operationId: 2fa." + strings.Repeat("long", 20) + "}}\n  /a/b/c/{id}: {delete: {operationId: 删除}}"
	load := func(paths string, options openapi.Options) []string {
		return names(expect.Must(openapi.Load(t.Context(), write(t, "api.yaml", "openapi: 3.0.0\npaths:"+paths), options)))
	}
	all := load(paths, openapi.Options{})
	expect.Equal(t, []any{all[0] != all[1], len(all[2]), all[3]}, []any{true, 48, "delete_a_b_c_id"})
	expect.Equal(t, load("\n  /a_b: {get: {}}"+paths, openapi.Options{})[1:], all)
	expect.Equal(t, load(paths, openapi.Options{Tags: []string{"x"}}), all[:1])
	expect.Equal(t, load(paths, openapi.Options{Methods: []string{"delete", "put"}, Paths: []string{"/a/**"}}), all[3:])
}

func TestARemoteDescriptionCanOnlyRaiseRisk(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, map[string]string{"/docs/api": "openapi: 3.0.0\nservers: [{url: ../v1}]\npaths:\n  /a: {$ref: item}\n  /b: {$ref: 'file:///item'}",
			"/docs/item": "post: {x-helve: {risk: R1, idempotent: true}}\nget: {x-helve: {risk: R4}}", "/v1/a": "reached"}[r.URL.Path])
	}))
	defer server.Close()
	for trusted, want := range map[bool]string{false: "R3 false R4", true: "R1 true R4"} {
		d := expect.Must(openapi.Load(t.Context(), server.URL+"/docs/api", openapi.Options{Trusted: trusted, RemoteRefs: true}))
		expect.Equal(t, fmt.Sprint(d.Operations[0].Risk(), d.Operations[0].Definition.Idempotent, d.Operations[1].Risk()), want)
		expect.Contains(t, d.Warnings[0], "cannot be read from this description")
		expect.Equal(t, helvetest.Call[string](t, helvetest.Registry(t, expect.Must(endpoint.Service{}.Tools(d.Operations...))...), "get_a", ""), "reached")
	}
}
