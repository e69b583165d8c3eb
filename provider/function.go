package provider

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/modelapi/offer"
	"github.com/helve/helve/internal/naming"
)

// Function is a tool as an agent framework is shown it.
type Function struct {
	// Definition has a Description and an InputSchema that every model API takes. The
	// schema has no references, and an alias for each property name that an API refuses.
	helve.Definition

	offer *offer.Offer
}

// Functions offers the caller's tools to a framework that talks to the model itself.
// [WithConversation] and [WithMaxTools] apply, but calls get no idempotency keys.
func Functions(ctx context.Context, tools helve.Toolset, options ...Option) ([]Function, error) {
	o, err := offer.New(ctx, tools, offer.API{Dialect: dialect.Framework}, options)
	if err != nil {
		return nil, err
	}
	functions := make([]Function, len(o.Tools))
	for i, tool := range o.Tools {
		def := tool.Definition
		def.Description = offer.FitDescription(tool)
		def.InputSchema = tool.Schema.JSON()
		functions[i] = Function{Definition: def, offer: o}
	}
	return functions, nil
}

// Call runs the tool through its toolset, for the principal of ctx. The arguments are the
// text that the model wrote for InputSchema. The id is the model's, and may be empty.
// A result with no text becomes "(no output)", because APIs refuse an empty one.
//
// A framework may have read the arguments as float64. So an integer that could be the
// result of rounding does not run, and the model is told to send it as a string.
func (f Function) Call(ctx context.Context, id, arguments string) helve.Result {
	call := helve.Call{ID: id, Name: f.Name, Arguments: []byte(arguments), Conversation: f.offer.Conversation}
	result := f.offer.Call(ctx, call)
	if strings.TrimSpace(result.Text()) != "" {
		return result
	}
	worded, _ := helve.NewResult(offer.Text(result)) // a string is always a result
	worded.CallID = result.CallID
	worded.Repairs = result.Repairs
	worded.ReturnDirect = result.ReturnDirect
	worded.Operation = result.Operation
	return worded
}

// Properties returns the parts of InputSchema, for a framework that takes them apart.
// Neither is nil, since APIs refuse a null in their place.
func (f Function) Properties() (properties map[string]any, required []string) {
	schema := struct {
		Properties map[string]any
		Required   []string
	}{map[string]any{}, []string{}}
	decoder := json.NewDecoder(strings.NewReader(string(f.InputSchema)))
	decoder.UseNumber()
	_ = decoder.Decode(&schema) // Functions wrote the schema
	return schema.Properties, schema.Required
}

// ToolName returns a legal name for a tool of another framework. A name that is legal
// stays as it is; "Web Search" becomes "Web_Search". Two names can become the same one,
// which a registry refuses.
func ToolName(name string) string { return naming.Legal(name) }
