// Package fit tests that helvecopilot fits the types of the real SDK.
package fit

import (
	"context"
	"encoding/json"
	"testing"

	copilot "github.com/github/copilot-sdk/go"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider/helvecopilot"
)

type spanKey struct{}

func TestToolsFitTheSDK(t *testing.T) {
	def := helve.Definition{Name: "view", Risk: helve.R1, ReturnDirect: true, Deferred: true, Metadata: helve.Metadata{"copilot": map[string]bool{"overridesBuiltInTool": true}}}
	reg := helvetest.Registry(t, expect.Must(helve.New(def, func(ctx context.Context, _ json.RawMessage) (any, error) {
		call, _ := helve.CallFrom(ctx)
		by, _ := helve.PrincipalFrom(ctx)
		return []helve.Content{{Text: call.Conversation + call.ID + by.ID + ctx.Value(spanKey{}).(string)}, {Kind: helve.KindImage, MIMEType: "image/png", Data: []byte("png")}}, nil
	})))
	ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: "u"})
	tools, err := helvecopilot.Tools[copilot.Tool](ctx, reg)
	expect.OK(t, err)
	config := copilot.SessionConfig{Tools: tools}
	expect.JSON(t, config.Tools, `[{"name":"view","overridesBuiltInTool":true,"skipPermission":true,"isTerminal":true,"defer":"auto","metadata":{"priority":5},
		"parameters":{"type":"object","properties":{},"additionalProperties":false}}]`)

	result, err := config.Tools[0].Handler(copilot.ToolInvocation{SessionID: "s", ToolCallID: "c", TraceContext: context.WithValue(t.Context(), spanKey{}, "!")})
	expect.OK(t, err)
	expect.JSON(t, result, `{"textResultForLlm":"scu!\n[image: image/png, 3 bytes]","resultType":"success","binaryResultsForLlm":[{"data":"cG5n","mimeType":"image/png","type":"image"}]}`)
}

func TestEveryCorpusCallReachesItsTool(t *testing.T) {
	for _, c := range corpus.Calls(t) {
		tools := expect.Must(helvecopilot.Tools[copilot.Tool](t.Context(), corpus.Registry(t, []helve.Definition{c.Tool})))
		var arguments any
		expect.OK(t, json.Unmarshal(c.Call.Arguments, &arguments))
		expect.Equal(t, expect.Must(tools[0].Handler(copilot.ToolInvocation{Arguments: arguments})).Error, "")
	}
}
