package sources

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestStepsSurviveAPluginsNewList(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	offer := func(name string) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return new(mcp.CallToolResult), nil
		})
	}
	offer("write")
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer remote.Close()
	file := filepath.Join(t.TempDir(), "helve.yaml")
	text := fmt.Sprintf("sources: [{name: notes, mcp: {url: %q}}]\ntools: {write: {before: {tool: read}, undo: restore}}", remote.URL)
	expect.OK(t, os.WriteFile(file, []byte(text), 0o600))
	registry := helve.NewRegistry()
	live := NewLive(registry)
	defer live.Close()
	warnings, err := live.Load(t.Context(), expect.Must(config.Load(file)), func() {})
	expect.OK(t, err)
	expect.Contains(t, fmt.Sprint(warnings), "no tool named read")

	offer("read")
	for len(registry.Definitions(t.Context())) < 2 {
		time.Sleep(10 * time.Millisecond)
	}
	write, _ := registry.Lookup(t.Context(), "write")
	expect.Equal(t, write.Previewed, true)
	expect.Equal(t, write.Undoable, true)
}

func TestARestorePutsBackEveryArgumentOrNone(t *testing.T) {
	before := jsontree.MustParse(`{"id":"note-1","title":"old","style":{"color":"red","size":1},"owner":"[secret]"}`)
	tests := []struct{ arguments, want string }{
		{`{"id":1,"title":"new"}`, `{"id":1,"title":"old"}`},
		{`{"id":1,"style":{"size":2}}`, `{"id":1,"style":{"size":1}}`},
		{`{"id":1,"changes":{"title":"new"}}`, `{"id":1,"changes":{"title":"old"}}`},
		{`{"id":1,"append":"more"}`, "append is not in what was read"},
		{`{"id":1,"style":{"font":"serif"}}`, "style.font was not read whole"},
		{`{"id":1,"owner":"bob"}`, "owner was not read whole"},
	}
	for _, test := range tests {
		values := change.Values{Arguments: jsontree.MustParse(test.arguments), Before: before}
		got, err := restore{address: []string{"id"}}.arguments(values)
		if err != nil {
			expect.Error(t, err, test.want)
		} else {
			expect.Equal(t, got.String(), test.want)
		}
	}
}

func TestARestoreSendsAFixedArgumentAsItIs(t *testing.T) {
	r := restore{fixed: []string{"notify", "team"}}
	before := jsontree.MustParse(`{"title":"old","team":"red"}`)

	got, err := r.arguments(change.Values{Arguments: jsontree.MustParse(`{"title":"new","notify":false,"team":"red"}`), Before: before})
	expect.OK(t, err)
	expect.Equal(t, got.String(), `{"title":"old","notify":false,"team":"red"}`)

	expect.Error(t, r.check(jsontree.MustParse(`{"title":"new","team":"blue"}`), before), "team is fixed")
}
