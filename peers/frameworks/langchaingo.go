package frameworks

import (
	"context"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/tools"

	"github.com/helve/helve"
	"github.com/helve/helve/provider"
)

// ToLangChain returns a function as a tool of langchaingo. Give the agent a [WithSchemas] too.
func ToLangChain(f provider.Function) tools.Tool { return langChainTool{f} }

type langChainTool struct{ f provider.Function }

func (t langChainTool) Name() string { return t.f.Name }

func (t langChainTool) Description() string { return t.f.Description }

func (t langChainTool) Call(ctx context.Context, arguments string) (string, error) {
	return t.f.Call(ctx, "", arguments).Text(), nil
}

// WithSchemas is a model that is shown the functions' own schemas. The agent of
// langchaingo would otherwise say that every tool takes one string.
type WithSchemas struct {
	llms.Model
	Functions []provider.Function
}

// GenerateContent replaces the schemas, and leaves the agent's other tools as they are.
func (m WithSchemas) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	replace := func(o *llms.CallOptions) {
		for i, shown := range o.Functions {
			for _, f := range m.Functions {
				if f.Name == shown.Name {
					o.Functions[i].Parameters = f.InputSchema
				}
			}
		}
	}
	return m.Model.GenerateContent(ctx, messages, append(options, replace)...)
}

// FromLangChain makes a Helve tool of one of langchaingo's, which takes one string.
func FromLangChain(t tools.Tool, risk helve.Risk) (helve.Tool, error) {
	type arguments struct {
		Input string `json:"input"`
	}
	def := helve.Definition{Name: provider.ToolName(t.Name()), Description: t.Description(), Risk: risk}
	return helve.Func(def, func(ctx context.Context, args arguments) (string, error) {
		return t.Call(ctx, args.Input)
	})
}
