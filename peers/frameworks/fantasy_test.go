package frameworks

import (
	"context"
	"strings"
	"testing"

	"charm.land/fantasy"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider"
)

func runFantasy(ctx context.Context, url string, functions []provider.Function) (string, error) {
	var tools []fantasy.AgentTool
	for _, f := range functions {
		tools = append(tools, ToFantasy(f))
	}
	agent := fantasy.NewAgent(fantasyModel{url: url}, fantasy.WithTools(tools...))
	result, err := agent.Generate(ctx, fantasy.AgentCall{Prompt: "Go."})
	if err != nil {
		return "", err
	}
	return result.Response.Content.Text(), nil
}

func TestFantasyRunsHelvesTools(t *testing.T) { scenario{agent: runFantasy, tool: helveTool}.run(t) }

func TestHelveGovernsFantasysTools(t *testing.T) {
	run := func(ctx context.Context, o order, _ fantasy.ToolCall) (fantasy.ToolResponse, error) {
		text, err := describe(ctx, o)
		if err != nil {
			return fantasy.NewTextErrorResponse(err.Error()), nil
		}
		return fantasy.NewTextResponse(text), nil
	}
	tool := func(name string, risk helve.Risk) (helve.Tool, error) {
		return FromFantasy(fantasy.NewAgentTool(name, "", run), risk)
	}
	scenario{agent: runFantasy, tool: tool}.run(t)
}

func TestFantasyIsShownAllOfALongDescription(t *testing.T) {
	description := strings.Repeat("It quotes a price. ", 60) + "Never quote twice."
	reg := helve.NewRegistry()
	expect.OK(t, reg.Add(expect.Must(helve.Func(helve.Definition{Name: "quote", Description: description}, describe))))
	function := expect.Must(provider.Functions(t.Context(), reg))[0]
	expect.Equal(t, ToFantasy(function).Info().Description, description)
}

// fantasyModel connects fantasy's agent to Chat Completions. It stands in for fantasy's own
// provider, which does not compile with the version of OpenAI's SDK that Helve requires.
type fantasyModel struct {
	fantasy.LanguageModel
	url string
}

func (fantasyModel) Provider() string { return "local" }

func (fantasyModel) Model() string { return "m" }

func (m fantasyModel) Generate(ctx context.Context, call fantasy.Call) (*fantasy.Response, error) {
	var request chatRequest
	for _, tool := range call.Tools {
		f := tool.(fantasy.FunctionTool)
		request.addTool(f.Name, f.Description, f.InputSchema)
	}
	for _, message := range call.Prompt {
		for _, part := range message.Content {
			request.Messages = append(request.Messages, fromFantasyPart(string(message.Role), part))
		}
	}
	reply, err := request.send(ctx, m.url)
	if err != nil {
		return nil, err
	}
	if len(reply.Calls) == 0 {
		return &fantasy.Response{FinishReason: fantasy.FinishReasonStop, Content: fantasy.ResponseContent{fantasy.TextContent{Text: reply.Content}}}, nil
	}
	response := &fantasy.Response{FinishReason: fantasy.FinishReasonToolCalls}
	for _, c := range reply.Calls {
		response.Content = append(response.Content, fantasy.ToolCallContent{ToolCallID: c.ID, ToolName: c.Function.Name, Input: c.Function.Arguments})
	}
	return response, nil
}

func fromFantasyPart(role string, part fantasy.MessagePart) chatMessage {
	message := chatMessage{Role: role}
	switch part := part.(type) {
	case fantasy.TextPart:
		message.Content = part.Text
	case fantasy.ToolCallPart:
		message.Calls = []chatCall{{ID: part.ToolCallID, Function: chatFunction{part.ToolName, part.Input}}}
	case fantasy.ToolResultPart:
		message.CallID = part.ToolCallID
		switch output := part.Output.(type) {
		case fantasy.ToolResultOutputContentText:
			message.Content = output.Text
		case fantasy.ToolResultOutputContentError:
			message.Content = output.Error.Error()
		}
	}
	return message
}
