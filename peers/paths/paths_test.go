package paths

import (
	"os"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/peers/dispatch"
)

// slips turns a number of each workload into a string, which takes one repair.
var slips = strings.NewReplacer(`"days":3`, `"days":"3"`, `"customer_id":4815162342`, `"customer_id":"4815162342"`)

func BenchmarkCall(b *testing.B) {
	generated := dispatch.HelveTools()
	reflected := []helve.Tool{
		must(helve.Func(generated[0].Definition(), dispatch.GetWeather)),
		must(helve.Func(generated[1].Definition(), dispatch.CreateFollowup)),
		must(helve.Func(generated[2].Definition(), dispatch.BatchCreateFollowups)),
	}
	for i, size := range []string{"small", "medium", "large"} {
		clean := string(must(os.ReadFile("../dispatch/testdata/" + size + ".json")))
		b.Run("generated/"+size, timed(generated[i], clean, false))
		b.Run("reflected/"+size, timed(reflected[i], clean, false))
		b.Run("repaired/"+size, timed(generated[i], slips.Replace(clean), true))
	}
}

func timed(tool helve.Tool, arguments string, wantRepairs bool) func(*testing.B) {
	return func(b *testing.B) {
		reg := helve.NewRegistry()
		if err := reg.Add(tool); err != nil {
			b.Fatal(err)
		}
		ctx := b.Context()
		call := helve.Call{Name: tool.Definition().Name, Arguments: []byte(arguments)}
		for b.Loop() {
			result := reg.Call(ctx, call)
			if result.Failure != nil || result.Text() == "" || wantRepairs != (result.Repairs != nil) {
				b.Fatal(result.Text(), result.Repairs)
			}
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
