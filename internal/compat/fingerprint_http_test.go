package compat

// This file has the pinned tools that send HTTP requests. Add new ones, and edit none.

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/keelbase"
	"github.com/helve/helve/openapi"
)

// addOpenAPITools uses the description's own server if baseURL is empty.
func addOpenAPITools(file, baseURL string) func(*testing.T, *helve.Registry) {
	return func(t *testing.T, reg *helve.Registry) {
		description := expect.Must(openapi.Load(t.Context(), fingerprintDir+file, openapi.Options{}))
		expect.Lacks(t, strings.Join(description.Warnings, "\n"), "skipped")
		service := endpoint.Service{BaseURL: baseURL}
		expect.OK(t, reg.Add(expect.Must(service.Tools(description.Operations...))...))
	}
}

func addKeelBaseTools(t *testing.T, reg *helve.Registry) {
	source := expect.Must(keelbase.Import(readFingerprintFile("keelbase.json"), keelbase.Options{}))
	expect.OK(t, reg.Add(expect.Must(endpoint.Service{}.Tools(source.Operations...))...))
}

// addEndpointTools gives the inliner the schemas that package openapi would have
// rewritten first: those with $id, $dynamicRef, definitions or a true oneOf.
func addEndpointTools(t *testing.T, reg *helve.Registry) {
	schemas := readSchemas(t)
	schemas["too_large_to_inline"] = doublingSchema(13)

	var operations []endpoint.Operation
	for name, schema := range schemas {
		operations = append(operations, endpoint.Operation{
			Definition: helve.Definition{Name: name},
			Method:     "post",
			BasePath:   "/ignored",
			Path:       "/things/{id}",
			Params: []endpoint.Param{
				{Name: "X-Tenant", In: endpoint.InHeader}, // no argument, since the service supplies it
				{Name: "page", In: endpoint.InQuery},
			},
			Body: &endpoint.Body{Schema: schema},
		})
	}
	service := endpoint.Service{BaseURL: "https://things.example/v3/", Header: http.Header{"X-Tenant": {"north"}}}
	expect.OK(t, reg.Add(expect.Must(service.Tools(operations...))...))
}

// doublingSchema returns a schema in which each level refers to the next one twice.
// With enough levels, the inliner reaches its limit and leaves references in place.
func doublingSchema(levels int) json.RawMessage {
	var defs strings.Builder
	for level := range levels {
		next := fmt.Sprintf(`{"$ref":"#/$defs/level%d"}`, level+1)
		fmt.Fprintf(&defs, `"level%d":{"type":"object","properties":{"left":%s,"right":%s}},`, level, next, next)
	}
	fmt.Fprintf(&defs, `"level%d":{"type":"string"}`, levels)
	return fmt.Appendf(nil, `{"$ref":"#/$defs/level0","$defs":{%s}}`, defs.String())
}
