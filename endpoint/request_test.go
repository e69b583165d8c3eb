package endpoint_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAModelIsNotAskedForTheServicesToken(t *testing.T) {
	param := func(in endpoint.Location, path, description string) endpoint.Operation {
		return endpoint.Operation{Path: path, Params: []endpoint.Param{{Name: "token", In: in, Required: true, Description: description}}}
	}
	field := func(mediaType, description string) endpoint.Operation {
		schema := `{"required":["token"],"properties":{"token":{"description":"` + description + `"}}}`
		return endpoint.Operation{Path: "/a", Body: &endpoint.Body{MediaType: mediaType, Schema: []byte(schema)}}
	}
	isAsked := func(op endpoint.Operation, credentials ...endpoint.Credential) bool {
		op.Method = "POST"
		op.Definition.Name = "t"
		def := expect.Must(endpoint.Service{Credentials: credentials}.Tools(op))[0].Definition()
		return jsontree.MustParse(string(def.InputSchema)).At("properties", "token") != nil
	}
	bearer := endpoint.Bearer("hunter22")
	for _, op := range []endpoint.Operation{
		param(endpoint.InQuery, "/a", ""),
		param(endpoint.InHeader, "/auth.revoke", "Authentication token. Requires scope: invites:write"),
		field("application/x-www-form-urlencoded", ""),
		field("", "Authentication token"),
	} {
		expect.Equal(t, isAsked(op, bearer), false)
		expect.Equal(t, isAsked(op), true)
		expect.Equal(t, isAsked(op, endpoint.PrincipalHeader("Sudo", "{principal.id}")), true)
		op.AskFor = []string{"token"}
		expect.Equal(t, isAsked(op, bearer), true)
	}
	for _, op := range []endpoint.Operation{
		param(endpoint.InPath, "/a/{token}", ""),
		param(endpoint.InQuery, "/email/verify", ""),
		param(endpoint.InQuery, "/a", "The access token to revoke."),
		param(endpoint.InQuery, "/a", "What the upload has returned."),
		field("", "The API token"),
	} {
		expect.Equal(t, isAsked(op, bearer), true)
	}
}

func TestAnIdempotencyKeyHasTheFormThatIsDeclared(t *testing.T) {
	var keys []string
	service := endpoint.Service{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		keys = append(keys, r.Header.Get("Idempotency-Key"))
		say(w, `{"id":1}`)
	})}
	key := []endpoint.Param{{Name: "idempotency-key", In: endpoint.InHeader, Required: true, Schema: []byte(`{"type":"string","format":"uuid"}`)}}
	reg := helvetest.Registry(t, expect.Must(service.Tools(
		endpoint.Operation{Definition: helve.Definition{Name: "pay", Risk: helve.R2}, Method: "POST", Path: "/a", Params: key, Undo: "DELETE /a/{id}"},
		endpoint.Operation{Definition: helve.Definition{Name: "quote", Risk: helve.R1}, Method: "POST", Path: "/b", Params: key},
		endpoint.Operation{Definition: helve.Definition{Name: "plain", Risk: helve.R2}, Method: "POST", Path: "/c"}))...)
	sent := func(tool, key string) string {
		expect.Equal(t, reg.Call(t.Context(), helve.Call{Name: tool, IdempotencyKey: key}).Failure, nil)
		return keys[len(keys)-1]
	}
	const own = "00000000-0000-4000-8000-000000000001"
	expect.Equal(t, sent("pay", "op_1"), "f8aa066c-d797-4c67-9f54-22ef4742e738") // pinned, since a retry can span an upgrade
	expect.Equal(t, sent("pay", own), own)
	sent("pay", "op_2")
	sent("pay", "")
	sent("pay", "")
	sent("quote", "")
	expect.OK(t, helvetest.Write(t, reg, "pay", `{}`)())

	version4 := regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
	distinct := map[string]bool{}
	for _, key := range keys {
		expect.Equal(t, version4.MatchString(key), true)
		distinct[key] = true
	}
	expect.Equal(t, len(distinct), 8)
	expect.Equal(t, sent("plain", "op_1"), "op_1")
}

func TestBeforesAndUndosKeepSlashesToo(t *testing.T) {
	var requests []string
	service := endpoint.Service{Infer: true, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests = append(requests, r.Method+" "+r.RequestURI)
		say(w, `{"name":"projects/p/jobs/1"}`)
	})}
	op := func(name, method, path, undo string) endpoint.Operation {
		return endpoint.Operation{Definition: helve.Definition{Name: name}, Method: method, Path: path, Undo: undo}
	}
	reg := helvetest.Registry(t, expect.Must(service.Tools(
		op("get_queue", "GET", "/v1/{name=projects/*/queues/*}", ""),
		op("get_job", "GET", "/v1/{name=projects/*/jobs/*}", ""),
		op("pause_job", "POST", "/v1/{job.name=projects/*/jobs/*}/pause", "POST /v1/{args.job.name}/resume"),
		op("create_job", "POST", "/v1/{parent=projects/*}/jobs", "DELETE /v1/{+result.name}")))...)
	expect.OK(t, helvetest.Write(t, reg, "pause_job", `{"job.name":"projects/p/jobs/1"}`)())
	expect.OK(t, helvetest.Write(t, reg, "create_job", `{"parent":"projects/p"}`)())
	expect.Contains(t, expect.Text(requests), `"GET /v1/projects/p/jobs/1"`, `"POST /v1/projects/p/jobs/1/resume"`, `"DELETE /v1/projects/p/jobs/1"`)
	def, _ := reg.Lookup(t.Context(), "pause_job")
	expect.Contains(t, def.BeforeNote, "through get_job")
}
