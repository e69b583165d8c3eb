// Package offer holds what the packages for model APIs share: choosing each
// tool's schema for a request, and answering the calls of a turn.
package offer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/dialect"
)

// Settings are what the options of package provider set.
type Settings struct {
	Strict       bool
	Concurrency  int
	MaxTools     int
	Conversation string
}

// API is what differs between model APIs, apart from their SDKs' types.
type API struct {
	Dialect *dialect.Dialect
	// MaxTools is 0 if there is no limit.
	MaxTools int
	// DeferredAreFree says that deferred tools do not count towards MaxTools.
	DeferredAreFree bool
	// Budgeted says that the strict tools of a request share a [dialect.Budget].
	Budgeted bool
}

// Tool is a tool as one request shows it.
type Tool struct {
	helve.Definition
	Schema *dialect.Schema
	Strict bool
}

// Offer is a toolset as it stood when a request was made.
type Offer struct {
	Settings
	Tools []Tool
	// NotStrict says, by name, why a tool is not strict although that was asked for.
	NotStrict map[string]string

	toolset helve.Toolset
	schemas map[string]*dialect.Schema
}

// New shows the caller's tools to an API.
func New[Option ~func(*Settings)](ctx context.Context, toolset helve.Toolset, api API, options []Option) (*Offer, error) {
	o := &Offer{toolset: toolset, NotStrict: map[string]string{}, schemas: map[string]*dialect.Schema{}}
	for _, option := range options {
		option(&o.Settings)
	}
	definitions := toolset.Definitions(ctx)
	counted := 0
	for _, def := range definitions {
		if !def.Deferred || !api.DeferredAreFree {
			counted++
		}
	}
	if most := cmp.Or(o.MaxTools, api.MaxTools); most > 0 && counted > most {
		return nil, fmt.Errorf("helve: %d tools are too many for one request to %s, which takes %d; offer fewer with helve.Select, or let the model search with search.Disclose",
			counted, api.Dialect.Name, most)
	}

	var budget dialect.Budget
	for _, def := range definitions {
		tool := Tool{Definition: def}
		if o.Strict && api.Dialect.Strict != nil {
			var err error
			if tool.Schema, err = api.Dialect.Strict.Rewrite(def.InputSchema, def.LeaveDefaults); err == nil && api.Budgeted {
				err = budget.Spend(tool.Schema)
			}
			tool.Strict = err == nil
			if err != nil {
				o.NotStrict[def.Name] = err.Error()
			}
		}
		if !tool.Strict {
			tool.Schema, _ = api.Dialect.Rewrite(def.InputSchema, def.LeaveDefaults) // only a strict dialect fails
		}
		o.Tools = append(o.Tools, tool)
		o.schemas[def.Name] = tool.Schema
	}
	return o, nil
}

// Text returns a result's text. APIs refuse or misread an empty one.
func Text(result helve.Result) string {
	if text := result.Text(); strings.TrimSpace(text) != "" {
		return text
	}
	return "(no output)"
}

// FitDescription returns as much of a description as every deployment of OpenAI takes,
// and moves the rest into the schema.
func FitDescription(tool Tool) string {
	const most = 1024
	runes := []rune(tool.Description)
	if len(runes) <= most {
		return tool.Description
	}
	head := string(runes[:most])
	if end := max(strings.LastIndex(head, ". "), strings.LastIndexByte(head, '\n')); end > 0 {
		head = head[:end+1]
	}
	tool.Schema.Describe(tool.Description[len(head):])
	return head
}
