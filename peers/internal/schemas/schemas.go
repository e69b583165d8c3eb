// Package schemas checks results as a strict MCP client does.
package schemas

import (
	"encoding/json"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

// Call returns the JSON of a call's result, which must fit the tool's output schema.
func Call(t *testing.T, tools helve.Toolset, name, args string) json.RawMessage {
	t.Helper()
	result := helvetest.Call[json.RawMessage](t, tools, name, args)
	def, _ := tools.Lookup(t.Context(), name)
	schema := expect.Must(arguments.Compile(jsontree.MustParse(string(def.OutputSchema))))
	expect.Equal(t, schema.Check(jsontree.MustParse(string(result))), nil)
	return result
}
