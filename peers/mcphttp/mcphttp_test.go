package mcphttp

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/dispatch"
)

type workload struct {
	size, tool string
	libraries  func(tb testing.TB, tool, revision string) []library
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
	for _, revision := range []string{withSessions, sessionless} {
		for _, w := range workloads {
			var want string
			for _, l := range w.libraries(t, w.tool, revision) {
				t.Run(revision+"/"+w.size+"/"+l.name, func(t *testing.T) {
					call := func(args []byte) result {
						var response struct{ Result result }
						expect.OK(t, json.Unmarshal(expect.Must(connect(t, l.handler, revision, w.tool, args).call()), &response))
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

// BenchmarkCall keeps four calls in flight for each core, and reports each
// library's calls a second as a multiple of go-sdk's in the same run.
func BenchmarkCall(b *testing.B) {
	for _, revision := range []string{withSessions, sessionless} {
		for _, w := range workloads {
			var base float64
			for _, l := range w.libraries(b, w.tool, revision) {
				b.Run(revision+"/"+w.size+"/"+l.name, func(b *testing.B) {
					c := connect(b, l.handler, revision, w.tool, w.arguments())
					b.ReportAllocs()
					b.SetParallelism(4)
					b.ResetTimer()
					b.RunParallel(func(pb *testing.PB) {
						for pb.Next() {
							if body, err := c.call(); err != nil || !bytes.Contains(body, []byte(`"structuredContent"`)) {
								b.Errorf("%v: %s", err, body)
								return
							}
						}
					})
					rate := float64(b.N) / b.Elapsed().Seconds()
					b.ReportMetric(rate, "calls/s")
					if l.name == "go-sdk" {
						base = rate
					} else if base > 0 {
						b.ReportMetric(rate/base, "x-go-sdk")
					}
				})
			}
		}
	}
}
