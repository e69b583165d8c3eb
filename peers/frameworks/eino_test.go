package frameworks

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/cloudwego/eino-ext/components/model/openai"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider"
)

func runEino(ctx context.Context, url string, functions []provider.Function) (string, error) {
	model := expect.Must(openai.NewChatModel(ctx, &openai.ChatModelConfig{BaseURL: url, APIKey: "key", Model: "m"}))
	tools := compose.ToolsNodeConfig{ExecuteSequentially: true}
	for _, f := range functions {
		tools.Tools = append(tools.Tools, ToEino(f))
	}
	agent := expect.Must(react.NewAgent(ctx, &react.AgentConfig{ToolCallingModel: model, ToolsConfig: tools}))
	answer, err := agent.Generate(ctx, []*schema.Message{schema.UserMessage("Go.")})
	if err != nil {
		return "", err
	}
	return answer.Content, nil
}

func TestEinoRunsHelvesTools(t *testing.T) { scenario{agent: runEino, tool: helveTool}.run(t) }

func TestHelveGovernsEinosTools(t *testing.T) {
	var input jsonschema.Schema
	expect.OK(t, json.Unmarshal([]byte(orderSchema), &input))
	tool := func(name string, risk helve.Risk) (helve.Tool, error) {
		info := &schema.ToolInfo{Name: name, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&input)}
		return FromEino(t.Context(), utils.NewTool(info, describe), risk)
	}
	scenario{agent: runEino, tool: tool}.run(t)
}
