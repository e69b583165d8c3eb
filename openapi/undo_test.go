package openapi_test

import (
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

func TestAnUndoIsHeldAgainstTheDescription(t *testing.T) {
	const made = "{properties: {data: {allOf: [{$ref: '#/Ticket'}]}, rest: {type: object}}}"
	for _, start := range []string{
		"openapi: 3.0.0\nMade: {content: {application/json: {schema: " + made + "}}}",
		"swagger: '2.0'\nMade: {schema: " + made + "}",
	} {
		d := expect.Must(openapi.Load(t.Context(), write(t, "api.yaml", start+`
Ticket: {properties: {id: {type: integer, readOnly: true}}}
paths:
  /tickets: {post: {responses: {400: {}, 201: {$ref: '#/Made'}}}}
  /notes: {post: {}}
  /tickets/{number}: {delete: {}}
`), openapi.Options{Methods: []string{"post"}}))
		check := func(i int, undo string) error {
			op := d.Operations[i]
			op.Undo = undo
			return d.CheckUndo(t.Context(), op)
		}
		for _, undo := range []string{"", "delete /tickets/{data.id}?hard=1", "DELETE /tickets/{rest.id}", "DELETE /tickets/{args.id}", "DELETE /tickets/last"} {
			expect.OK(t, check(0, undo))
		}
		expect.OK(t, check(1, "DELETE /tickets/{id}"))
		for undo, want := range map[string]string{
			"DELETE /tickets/{id}": `needs "id"`, "DELETE /tickets/{data.key}": `needs "data.key"`,
			"DELETE /v1/tickets/{data.id}": "no route", "PUT /tickets/{data.id}": "no route",
		} {
			expect.Error(t, check(0, undo), want)
		}
	}
}
