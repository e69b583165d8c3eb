package frameworks

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"charm.land/fantasy"

	"github.com/helve/helve"
	"github.com/helve/helve/provider"
)

// ToFantasy returns a function as a tool of fantasy.
func ToFantasy(f provider.Function) fantasy.AgentTool { return &fantasyTool{Function: f} }

type fantasyTool struct {
	provider.Function
	options fantasy.ProviderOptions
}

func (t *fantasyTool) Info() fantasy.ToolInfo {
	properties, required := t.Properties()
	var root struct{ Description string }
	_ = json.Unmarshal(t.InputSchema, &root) // Helve wrote the schema
	description := strings.TrimSpace(t.Description + " " + root.Description)
	return fantasy.ToolInfo{Name: t.Name, Description: description, Parameters: properties, Required: required, Parallel: t.Risk.IsRead()}
}

func (t *fantasyTool) Run(ctx context.Context, call fantasy.ToolCall) (fantasy.ToolResponse, error) {
	result := t.Call(ctx, call.ID, call.Input)
	failed := result.Failure != nil && result.Failure.Code != helve.CodePending
	return fantasy.ToolResponse{Type: "text", Content: result.Text(), IsError: failed, StopTurn: result.ReturnDirect}, nil
}

func (t *fantasyTool) ProviderOptions() fantasy.ProviderOptions { return t.options }

func (t *fantasyTool) SetProviderOptions(options fantasy.ProviderOptions) { t.options = options }

// FromFantasy makes a Helve tool of one of fantasy's.
func FromFantasy(t fantasy.AgentTool, risk helve.Risk) (helve.Tool, error) {
	info := t.Info()
	input, err := json.Marshal(struct {
		Type       string         `json:"type"`
		Properties map[string]any `json:"properties,omitempty"`
		Required   []string       `json:"required,omitempty"`
	}{"object", info.Parameters, info.Required})
	if err != nil {
		return helve.Tool{}, err
	}
	def := helve.Definition{Name: provider.ToolName(info.Name), Description: info.Description, InputSchema: input, Risk: risk}
	return helve.New(def, func(ctx context.Context, arguments json.RawMessage) (any, error) {
		call, _ := helve.CallFrom(ctx)
		response, err := t.Run(ctx, fantasy.ToolCall{ID: call.ID, Name: info.Name, Input: string(arguments)})
		if err == nil && response.IsError {
			return nil, errors.New(response.Content)
		}
		return response.Content, err
	})
}
