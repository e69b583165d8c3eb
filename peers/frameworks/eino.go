package frameworks

import (
	"context"
	"encoding/json"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/helve/helve"
	"github.com/helve/helve/provider"
)

// ToEino returns a function as a tool of Eino.
func ToEino(f provider.Function) tool.InvokableTool { return einoTool{f} }

type einoTool struct{ provider.Function }

func (t einoTool) Info(context.Context) (*schema.ToolInfo, error) {
	var input jsonschema.Schema
	err := json.Unmarshal(t.InputSchema, &input)
	return &schema.ToolInfo{Name: t.Name, Desc: t.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&input)}, err
}

// InvokableRun returns a failure as text for the model. An error would end the agent's run.
func (t einoTool) InvokableRun(ctx context.Context, arguments string, _ ...tool.Option) (string, error) {
	return t.Call(ctx, compose.GetToolCallID(ctx), arguments).Text(), nil
}

// FromEino makes a Helve tool of one of Eino's.
func FromEino(ctx context.Context, t tool.InvokableTool, risk helve.Risk) (helve.Tool, error) {
	info, err := t.Info(ctx)
	if err != nil {
		return helve.Tool{}, err
	}
	def := helve.Definition{Name: provider.ToolName(info.Name), Description: info.Desc, Risk: risk}
	input, err := info.ToJSONSchema()
	if input != nil {
		def.InputSchema, err = json.Marshal(input)
	}
	if err != nil {
		return helve.Tool{}, err
	}
	return helve.New(def, func(ctx context.Context, arguments json.RawMessage) (any, error) {
		return t.InvokableRun(ctx, string(arguments))
	})
}
