package frameworks

import (
	"context"
	"testing"

	"github.com/tmc/langchaingo/agents"
	"github.com/tmc/langchaingo/chains"
	"github.com/tmc/langchaingo/llms/openai"
	"github.com/tmc/langchaingo/tools"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider"
)

func runLangChain(ctx context.Context, url string, functions []provider.Function) (string, error) {
	model := expect.Must(openai.New(openai.WithBaseURL(url), openai.WithToken("key")))
	var offered []tools.Tool
	for _, f := range functions {
		offered = append(offered, ToLangChain(f))
	}
	agent := agents.NewOpenAIFunctionsAgent(WithSchemas{model, functions}, offered)
	return chains.Run(ctx, agents.NewExecutor(agent), "Go.")
}

func TestLangChainRunsHelvesTools(t *testing.T) {
	scenario{agent: runLangChain, tool: helveTool}.run(t)
}

// textTool is a tool of langchaingo. Its value is its name.
type textTool string

func (t textTool) Name() string { return string(t) }

func (textTool) Description() string { return "Takes an order as JSON." }

func (textTool) Call(ctx context.Context, input string) (string, error) {
	return describeJSON(ctx, input)
}

func TestHelveGovernsLangChainsTools(t *testing.T) {
	tool := func(name string, risk helve.Risk) (helve.Tool, error) { return FromLangChain(textTool(name), risk) }
	scenario{agent: runLangChain, tool: tool, takesText: true}.run(t)
}
