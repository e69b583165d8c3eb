package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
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

func TestTheDataFolderIsMade(t *testing.T) {
	s := settings{api: "127.0.0.1:0", gateway: "127.0.0.1:0", play: true, data: filepath.Join(t.TempDir(), "new", "data")}
	expect.Equal(t, run(t.Context(), io.Discard, s), context.Canceled)
	s.data = filepath.Join(s.data, "crm.db")
	expect.Must(os.Stat(s.data))
	expect.Error(t, run(t.Context(), io.Discard, s), "the folder for -data cannot be made", s.data)
}
