package mcphttp

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpgoserver "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/dispatch"
)

// library serves one tool, with its arguments validated and otherwise as it does
// by default.
type library struct {
	name    string
	handler http.Handler
}

func libraries[In, Out any](run func(context.Context, In) (Out, error)) func(testing.TB, string, mode) []library {
	return func(tb testing.TB, tool string, m mode) []library {
		reg := helve.NewRegistry()
		expect.OK(tb, reg.Add(dispatch.HelveTools()...))
		def, _ := reg.Lookup(tb.Context(), tool)

		typed := mcp.NewServer(&mcp.Implementation{Name: "peer"}, nil)
		mcp.AddTool(typed, &mcp.Tool{Name: tool, InputSchema: compact(def.InputSchema)},
			func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
				out, err := run(ctx, in)
				return nil, out, err
			})

		registered := mcp.NewServer(&mcp.Implementation{Name: "peer"}, nil)
		expect.OK(tb, helvemcp.Register(registered, reg, helvemcp.WithContext(tb.Context())))

		other := mcpgoserver.NewMCPServer("peer", "1", mcpgoserver.WithInputSchemaValidation())
		other.AddTool(mcpgo.NewToolWithRawSchema(tool, "d", compact(def.InputSchema)),
			mcpgo.NewStructuredToolHandler(func(ctx context.Context, _ mcpgo.CallToolRequest, in In) (Out, error) { return run(ctx, in) }))

		overHTTP := func(server *mcp.Server) http.Handler {
			return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
				&mcp.StreamableHTTPOptions{Stateless: !m.hasSession})
		}
		options := []helvemcp.Option{helvemcp.WithContext(tb.Context())}
		if !m.hasSession {
			options = append(options, helvemcp.WithoutSessions())
		}
		return []library{
			{"mcp-go", mcpgoserver.NewStreamableHTTPServer(other, mcpgoserver.WithStateLess(!m.hasSession))},
			{"helve", expect.Must(helvemcp.NewHandler(reg, options...))},
			{"helve.Register", overHTTP(registered)},
			{"go-sdk", overHTTP(typed)},
		}
	}
}

func compact(data json.RawMessage) json.RawMessage { return expect.Must(json.Marshal(data)) }
