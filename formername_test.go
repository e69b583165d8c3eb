package helve_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAFormerNameMeansTheSameTool(t *testing.T) {
	renamed := func(name, former string) helve.Tool {
		return expect.Must(helve.New(helve.Definition{Name: name, FormerName: former}, func(ctx context.Context, _ json.RawMessage) (any, error) {
			call, _ := helve.CallFrom(ctx)
			return call.Name, nil
		}))
	}
	reg := helve.NewRegistry()
	expect.OK(t, reg.Add(renamed("now", "then")))
	expect.Equal(t, len(reg.Definitions(t.Context())), 1)
	expect.Equal(t, reg.Call(t.Context(), helve.Call{Name: "then", Conversation: "c"}).Text(), "now")
	expect.Equal(t, expect.Must(helve.Prefix(reg, "p_")).Call(t.Context(), helve.Call{Name: "p_then"}).Text(), "now")

	for selector, isPicked := range map[string]bool{"name=then": true, "name=now": true, "name=th*": true, "name!=then": false, "name!=now": false, "name!=th*": false} {
		for _, name := range []string{"now", "then"} {
			result := expect.Must(helve.Select(reg, selector)).Call(t.Context(), helve.Call{Name: name})
			expect.Equal(t, result.Failure == nil, isPicked)
		}
	}

	expect.Error(t, reg.Add(renamed("then", "")), "taken")
	expect.Error(t, reg.Add(renamed("other", "now")), "taken")
	reg.Remove("now")
	expect.Equal(t, reg.Call(t.Context(), helve.Call{Name: "then"}).Failure.Code, helve.CodeUnknownTool)
}
