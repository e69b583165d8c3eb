package openapi_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

var shortRef = regexp.MustCompile(`@([\w/]+)`)

func TestAnIntOrStringIsSentAsGiven(t *testing.T) {
	for _, port := range []string{"{type: string, format: int-or-string}", "{type: string, x-kubernetes-int-or-string: true}", "{x-kubernetes-int-or-string: true}"} {
		sends(t, recorded(t, withBody("{properties: {port: @Port}}", "\nPort: "+port)), `{"port":443}`, `{"port":"443"}`, `{"port":"https"}`)
	}
}

func TestPropertiesCanBeAReference(t *testing.T) {
	const schemas = "\nA: {type: object, required: [n], properties: {n: {type: integer}, next: {properties: @A/properties}}}"
	for _, body := range []string{"{required: @A/required, properties: @A/properties}", "{required: [n], properties: @A}"} {
		tools := recorded(t, withBody(body, schemas))
		sends(t, tools, `{"n":1,"next":{"next":{"n":2}}}`)
		refuses(t, tools, "send", `{"$ref":"a","next":{"n":true}}`, "/$ref", "/next/n", "missing required field")
	}
	// A property may be called $ref.
	sends(t, recorded(t, withBody("{properties: {$ref: {type: string}}}", " {}")), `{"$ref":"a"}`)
}

func TestAnOptionalBodyNeedsItsFieldsOnlyIfItIsSent(t *testing.T) {
	const body = "requestBody: {content: {application/json: {schema: {required: [a], properties: {a: {type: string}, b: {type: string}}}}}}"
	tools := recorded(t, "openapi: 3.0.0\npaths: {/x: {post: {"+body+"}}, '/x/{id}': {post: {"+body+"}}}")
	expect.Equal(t, helvetest.Call[string](t, tools, "post_x", `{}`), "/x")
	expect.Equal(t, helvetest.Call[string](t, tools, "post_x_id", `{"id":"1"}`), "/x/1")
	expect.Equal(t, helvetest.Call[string](t, tools, "post_x_id", `{"id":"1","a":"v"}`), `/x/1 application/json {"a":"v"}`)
	expect.Equal(t, helvetest.Call[string](t, tools, "post_x_id", `{"id":"1","a":null,"b":null}`), "/x/1")
	refuses(t, tools, "post_x", `{"a":null,"b":"v"}`, "/a", "got null")
	refuses(t, tools, "post_x", `{"b":"v"}`, "/a", "missing")
	refuses(t, tools, "post_x_id", `{"id":"1","b":"v"}`, "/a", "missing")
	refuses(t, tools, "post_x_id", `{}`, "/id")
}

func TestAValueIsListedOnce(t *testing.T) {
	tools := recorded(t, withBody("{properties: {a: {type: string, enum: [x, 1, x, '1']}, b: {enum: [1, 1.0, '1', null, null]}}}", " {}"))
	def, _ := tools.Lookup(t.Context(), "send")
	expect.Contains(t, string(def.InputSchema), `"enum":["x","1"]`, `"enum":[1,"1",null]`)
}

func TestQueryAndAdditionalOperationsAreTools(t *testing.T) {
	const text = "{openapi: 3.2.0, paths: {/x: {query: {}, additionalOperations: {PURGE: {}, 'A B': {}}, get: {}}}}"
	d := expect.Must(openapi.Load(t.Context(), write(t, "api.yaml", text), openapi.Options{}))
	var got []string
	for _, op := range d.Operations {
		got = append(got, fmt.Sprint(op.Definition.Name, " ", op.Method, " ", op.Risk() == helve.R1))
	}
	expect.Equal(t, got, []string{"get_x GET true", "query_x QUERY true", "purge_x PURGE false"})
	expect.Equal(t, d.Warnings, []string{`skipped A B /x: "A B" is not an HTTP method`})
}
