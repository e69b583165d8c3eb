package main

import (
	"context"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestTheTourPlaysToItsEnd(t *testing.T) {
	var out strings.Builder
	expect.Equal(t, run(t.Context(), &out, settings{api: "127.0.0.1:0", gateway: "127.0.0.1:0", play: true}), context.Canceled)
	expect.Contains(t, out.String(), `{"result":{"items":[{"id":`, "/operations/op_", `its state is succeeded. {"id":`, "It is undone.", "are verified",
		"Edit a customer: Acme Foods", `stage: "lead" → "active"`,
		"email has changed", `email: "purchasing@acme-foods.example" → "claire@acme-foods.example"`,
		`It is undone. The customer is {"id":3,"name":"Acme Foods","email":"purchasing@acme-foods.example","stage":"lead"`)
}
