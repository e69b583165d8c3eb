package helvecopilot_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider/helvecopilot"
)

func declare(t *testing.T, definitions ...helve.Definition) ([]helvecopilot.Tool, error) {
	return helvecopilot.Tools[helvecopilot.Tool](t.Context(), corpus.Registry(t, definitions))
}

func TestFlagsFollowTheDefinitionUnlessMetadataSaysOtherwise(t *testing.T) {
	tools, err := declare(t,
		helve.Definition{Name: "a", Risk: helve.R1, ReturnDirect: true, Deferred: true},
		helve.Definition{Name: "b", Risk: helve.R1, Metadata: helve.Metadata{"copilot": json.RawMessage(`{"overridesBuiltInTool":true,"skipPermission":false,"defer":"never"}`)}})
	expect.OK(t, err)
	const common = `"metadata":{"priority":5},"parameters":{"type":"object","properties":{},"additionalProperties":false}`
	expect.JSON(t, tools, `[{"name":"a","skipPermission":true,"isTerminal":true,"defer":"auto",`+common+`},{"name":"b","overridesBuiltInTool":true,"defer":"never",`+common+`}]`)

	_, err = declare(t, helve.Definition{Name: "c", Metadata: helve.Metadata{"copilot": json.RawMessage(`{"skipPermision":false}`)}})
	expect.Error(t, err, `tool "c"`, "skipPermision")
}

func TestAHandlerGoesThroughValidationAndTheGate(t *testing.T) {
	tools := expect.Must(declare(t, helve.Definition{Name: "echo", InputSchema: []byte(`{"type":"object","properties":{"n":{"type":"integer"}}}`)}, helve.Definition{Name: "pay", Risk: helve.R3}))
	try := func(i int, arguments any) helvecopilot.Result {
		return expect.Must(tools[i].Handler(helvecopilot.Invocation{Arguments: arguments, TraceContext: context.Background()}))
	}
	expect.Equal(t, try(0, map[string]any{"n": "2"}), helvecopilot.Result{TextResultForLLM: `{"n":2}`, ResultType: "success"})
	expect.Contains(t, try(0, map[string]any{"n": 1e18}).Error, "send it as a string")
	expect.Equal(t, try(1, nil).ResultType, "denied")
}

func TestACallEndsWithItsInvocation(t *testing.T) {
	trace, cancel := context.WithCancel(t.Context())
	runs := 0
	wait := expect.Must(helve.New(helve.Definition{Name: "wait", Risk: helve.R1}, func(ctx context.Context, _ json.RawMessage) (any, error) {
		runs++
		cancel()
		<-ctx.Done()
		return nil, ctx.Err()
	}))
	tools := expect.Must(helvecopilot.Tools[helvecopilot.Tool](t.Context(), helvetest.Registry(t, wait)))
	for range 2 { // the second is canceled before it starts
		result := expect.Must(tools[0].Handler(helvecopilot.Invocation{TraceContext: trace}))
		expect.Contains(t, result.Error, "(canceled)")
	}
	expect.Equal(t, runs, 1)
}

func TestADenialLetsTheModelReadWhy(t *testing.T) {
	pay := expect.Must(helve.New(helve.Definition{Name: "pay", Risk: helve.R1}, func(context.Context, json.RawMessage) (any, error) {
		return nil, &helve.Failure{Code: helve.CodeDenied, Message: "over budget"}
	}))
	tools := expect.Must(helvecopilot.Tools[helvecopilot.Tool](t.Context(), helvetest.Registry(t, pay)))
	result := expect.Must(tools[0].Handler(helvecopilot.Invocation{}))
	expect.Equal(t, result.ResultType, "denied")
	expect.Contains(t, result.TextResultForLLM, "over budget")
}

func TestATypeThatDoesNotFitIsAnError(t *testing.T) {
	_, err := helvecopilot.Tools[struct{ Name string }](t.Context(), helve.NewRegistry())
	expect.Error(t, err, "the field Description is missing")
}
