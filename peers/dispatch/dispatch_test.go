package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// library answers one call.
type library struct {
	name      string
	validates bool
	call      func(ctx context.Context) (string, error)
}

type workload struct {
	size, tool string
	libraries  func(tb testing.TB, w workload, args []byte) []library
}

var workloads = []workload{
	{"small", "get_weather", libraries(GetWeather)},
	{"medium", "create_followup", libraries(CreateFollowup)},
	{"large", "batch_create_followups", libraries(BatchCreateFollowups)},
}

func (w workload) file(suffix string) []byte {
	return expect.Must(os.ReadFile("testdata/" + w.size + suffix))
}

func libraries[In, Out any](handler func(context.Context, In) (Out, error)) func(testing.TB, workload, []byte) []library {
	return func(tb testing.TB, w workload, args []byte) []library {
		eino, text := expect.Must(utils.InferTool(w.tool, "d", handler)), string(args)
		return []library{
			{"helve", true, viaHelve(tb, w.tool, args, HelveTools()...)},
			{"helve.Func", true, viaHelve(tb, w.tool, args, expect.Must(helve.Func(helve.Definition{Name: w.tool}, handler)))},
			{"go-sdk", true, viaGoSDK(w, args, handler)},
			{"encoding-json", false, func(ctx context.Context) (string, error) {
				var in In
				if err := json.Unmarshal(args, &in); err != nil {
					return "", err
				}
				out, _ := handler(ctx, in)
				data, err := json.Marshal(out)
				return string(data), err
			}},
			{"eino", false, func(ctx context.Context) (string, error) { return eino.InvokableRun(ctx, text) }},
		}
	}
}

func viaHelve(tb testing.TB, name string, args []byte, tools ...helve.Tool) func(context.Context) (string, error) {
	reg := helve.NewRegistry()
	expect.OK(tb, reg.Add(tools...))
	return func(ctx context.Context) (string, error) {
		result := reg.Call(ctx, helve.Call{ID: "c1", Name: name, Arguments: args})
		if result.Failure != nil {
			return "", result.Failure
		}
		return result.Text(), nil
	}
}

// viaGoSDK reaches the typed handler with no transport, through the handler that
// a receiving middleware is given.
func viaGoSDK[In, Out any](w workload, args []byte, handler func(context.Context, In) (Out, error)) func(context.Context) (string, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: "peer"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: w.tool, InputSchema: json.RawMessage(w.file(".schema.json"))},
		func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
			out, err := handler(ctx, in)
			return nil, out, err
		})
	var next mcp.MethodHandler
	server.AddReceivingMiddleware(func(h mcp.MethodHandler) mcp.MethodHandler {
		next = h
		return h
	})
	transport, _ := mcp.NewInMemoryTransports()
	session := expect.Must(server.Connect(context.Background(), transport, nil))
	return func(ctx context.Context) (string, error) {
		answer, err := next(ctx, "tools/call", &mcp.CallToolRequest{Session: session, Params: &mcp.CallToolParamsRaw{Name: w.tool, Arguments: args}})
		if err != nil {
			return "", err
		}
		result := answer.(*mcp.CallToolResult)
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return "", errors.New(text)
		}
		return text, nil
	}
}

func TestAllLibrariesDoTheSameWork(t *testing.T) {
	for i, w := range workloads {
		expect.JSON(t, HelveTools()[i].Definition().InputSchema, string(w.file(".schema.json")))
		all := w.libraries(t, w, w.file(".json"))
		for _, l := range all[1:] {
			expect.JSON(t, expect.Must(l.call(t.Context())), expect.Must(all[0].call(t.Context())))
		}
		invalid := strings.NewReplacer(`"celsius"`, `"kelvin"`, `"high"`, `"urgent"`).Replace(string(w.file(".json")))
		for _, l := range w.libraries(t, w, []byte(invalid)) {
			_, err := l.call(t.Context())
			expect.Equal(t, err != nil, l.validates)
		}
	}
}

// BenchmarkCall reports each library's time as a multiple of Helve's in the same run.
func BenchmarkCall(b *testing.B) {
	for _, w := range workloads {
		var base float64
		for _, l := range w.libraries(b, w, w.file(".json")) {
			b.Run(w.size+"/"+l.name, func(b *testing.B) {
				ctx := b.Context()
				b.ReportAllocs()
				for b.Loop() {
					if _, err := l.call(ctx); err != nil {
						b.Fatal(err)
					}
				}
				each := float64(b.Elapsed()) / float64(b.N)
				if l.name == "helve" {
					base = each
				} else if base > 0 {
					b.ReportMetric(each/base, "x-helve")
				}
			})
		}
	}
}
