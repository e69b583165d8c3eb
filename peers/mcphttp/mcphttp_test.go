package mcphttp

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/dispatch"
)

type workload struct {
	size, tool string
	libraries  func(tb testing.TB, tool string, m mode) []library
}

var workloads = []workload{
	{"small", "get_weather", libraries(dispatch.GetWeather)},
	{"medium", "create_followup", libraries(dispatch.CreateFollowup)},
	{"large", "batch_create_followups", libraries(dispatch.BatchCreateFollowups)},
}

func (w workload) arguments() []byte {
	return compact(expect.Must(os.ReadFile("../dispatch/testdata/" + w.size + ".json")))
}

func TestAllLibrariesDoTheSameWork(t *testing.T) {
	type result struct {
		IsError           bool
		Content           []struct{ Text string }
		StructuredContent json.RawMessage
	}
	for _, m := range modes {
		for _, w := range workloads {
			var want string
			for _, l := range w.libraries(t, w.tool, m) {
				t.Run(m.name+"/"+w.size+"/"+l.name, func(t *testing.T) {
					call := func(args []byte) result {
						var response struct{ Result result }
						expect.OK(t, json.Unmarshal(expect.Must(newClient(t, l.handler, m, w.tool, args).dial().call()), &response))
						return response.Result
					}
					got := call(w.arguments())
					if want == "" {
						want = string(got.StructuredContent)
					}
					expect.JSON(t, got.StructuredContent, want)
					expect.JSON(t, got.Content[0].Text, want)
					invalid := strings.NewReplacer(`"celsius"`, `"kelvin"`, `"high"`, `"urgent"`).Replace(string(w.arguments()))
					expect.Equal(t, call([]byte(invalid)).IsError, true)
				})
			}
		}
	}
}

// BenchmarkCall keeps four calls in flight for each core, and reports each library's calls
// a second as a multiple of mcp-go's in the same run. "nothing" is a handler that only reads
// the request, and so shows what net/http and the client leave to be won.
func BenchmarkCall(b *testing.B) {
	nothing := library{"nothing", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, `"structuredContent"`)
	})}
	for _, m := range modes {
		for _, w := range workloads {
			var base float64
			for _, l := range append(w.libraries(b, w.tool, m), nothing) {
				b.Run(m.name+"/"+w.size+"/"+l.name, func(b *testing.B) {
					rate := measure(b, newClient(b, l.handler, m, w.tool, w.arguments()))
					b.ReportMetric(rate, "calls/s")
					if l.name == "mcp-go" {
						base = rate
					} else if base > 0 {
						b.ReportMetric(rate/base, "x-mcp-go")
					}
				})
			}
		}
	}
}

func measure(b *testing.B, c *client) (rate float64) {
	b.ReportAllocs()
	b.SetParallelism(4)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		conn := c.dial()
		for pb.Next() {
			if body, err := conn.call(); err != nil || !bytes.Contains(body, []byte(`"structuredContent"`)) {
				b.Errorf("%v: %s", err, body)
				return
			}
		}
	})
	return float64(b.N) / b.Elapsed().Seconds()
}
