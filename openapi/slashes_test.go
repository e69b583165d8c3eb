package openapi_test

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

const withSlashes = `
openapi: 3.0.3
paths:
  '/v1/{parent=projects/*}/jobs':
    get: {operationId: jobs, parameters: [{name: parent, in: path, description: The project.}]}
  '/v1/{job.name=projects/*/files/**}:cancel':
    get: {operationId: cancel, parameters: [{name: 'job.name=projects/*/files/**', in: path, description: The job.}]}
  '/one/{v=*}': {get: {operationId: one}}
  '/plus/{+v}': {get: {operationId: plus}}
  '/proxy/{v+}': {get: {operationId: proxy}}
  '/files/{v}/raw':
    get:
      operationId: reserved
      parameters: [{name: v, in: path, allowReserved: true}, {name: q, in: query, allowReserved: true}]
`

func TestSlashesStayWhereADescriptionSaysSo(t *testing.T) {
	tools := recorded(t, withSlashes)
	for _, c := range [][3]string{
		{"jobs", `{"parent":"projects/a b"}`, "/v1/projects/a%20b/jobs"},
		{"cancel", `{"job.name":"projects/p/files/a/b:delete"}`, "/v1/projects/p/files/a/b%3Adelete:cancel"},
		{"one", `{"v":"a/b"}`, "/one/a%2Fb"},
		{"plus", `{"v":"a/b?c#d"}`, "/plus/a/b%3Fc%23d"},
		{"proxy", `{"v":"a/%2e%2e/b"}`, "/proxy/a/%252e%252e/b"},
		{"reserved", `{"v":"a/b","q":"x/y:z,@&n=1#+;"}`, "/files/a/b/raw?q=x/y:z,@%26n=1%23%2B%3B"},
	} {
		expect.Equal(t, helvetest.Call[string](t, tools, c[0], c[1]), c[2])
	}
	for value, why := range map[string]string{
		"p": "form projects/*", "folders/f": "form projects/*", "projects/p/secrets": "form projects/*",
		"projects/..": `".."`, "projects/": "slash", "/projects/p": "slash",
	} {
		expect.Contains(t, helvetest.Fail(t, tools, "jobs", `{"parent":"`+value+`"}`, helve.CodeInvalidArguments), why)
	}
	def, _ := tools.Lookup(t.Context(), "cancel")
	expect.Contains(t, string(def.InputSchema), `"job.name":{`, "The job. (form: projects/*/files/**)")
}

func TestAValueWithSlashesStaysInItsPlace(t *testing.T) {
	tools := recorded(t, withSlashes)
	awkward := rapid.StringOfN(rapid.RuneFrom([]rune("aa../\\?#%2Fe&=;+@:")), 0, 6, -1)
	rapid.Check(t, func(t *rapid.T) {
		v, q := awkward.Draw(t, "v"), awkward.Draw(t, "q")
		result := tools.Call(t.Context(), helve.Call{Name: "reserved", Arguments: []byte(expect.Text(map[string]string{"v": v, "q": q}))})
		if result.Failure != nil {
			expect.Equal(t, result.Failure.Code, helve.CodeInvalidArguments)
			return
		}
		sent := expect.Must(url.Parse(result.Text()))
		expect.Equal(t, sent.Path, "/files/"+v+"/raw")
		expect.Equal(t, sent.Query(), url.Values{"q": {q}})
		expect.Lacks(t, strings.ReplaceAll(sent.Path, `\`, "/"), "/../", "/./")
	})
}
