package openapi_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

func TestAnEditOfAChildIsRestoredWithAllThatTheChildRequires(t *testing.T) {
	const description = `
openapi: 3.0.0
paths:
  /pets/{id}:
    get: {responses: {200: &pet {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}}}
    put: {operationId: put, requestBody: *pet}
    patch: {operationId: patch, requestBody: *pet}
components:
  schemas:
    Pet: {discriminator: {propertyName: kind}, properties: {kind: {type: string}, name: {type: string}}}
    Cat: {allOf: [{$ref: '#/components/schemas/Pet'}, {required: [lives], properties: {lives: {type: integer}}}]}
    Dog: {allOf: [{$ref: '#/components/schemas/Pet'}, {required: [bark], properties: {bark: {type: boolean}}}]}`
	const original = `{"kind":"Cat","name":"old","lives":9}`
	d := expect.Must(openapi.Load(t.Context(), write(t, "api.yaml", description), openapi.Options{}))
	for _, name := range []string{"put", "patch"} {
		t.Run(name, func(t *testing.T) {
			stored := []byte(original)
			handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodGet {
					stored = expect.Must(io.ReadAll(r.Body))
				}
				w.Header().Set("Content-Type", "application/json")
				_, _ = w.Write(stored)
			})
			service := endpoint.Service{Handler: handler, Infer: true}
			tools := helvetest.Registry(t, expect.Must(service.Tools(d.Operations...))...)

			undo := helvetest.Write(t, tools, name, `{"id":"1","kind":"Cat","name":"new","lives":9}`)
			expect.OK(t, undo())
			expect.Equal(t, string(stored), original)
		})
	}
}
