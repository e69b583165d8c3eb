package helveopenai

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/modelapi/offer"
	"github.com/helve/helve/provider"
)

// Responses is a toolset as offered to the Responses API.
type Responses struct {
	// Tools go into each request. If any is deferred, the last is OpenAI's tool search.
	Tools []responses.ToolUnionParam
	// NotStrict says, by name, why a tool is not strict although that was asked for.
	NotStrict map[string]string

	offer *offer.Offer
}

// OfferResponses offers the caller's tools to the Responses API: up to 128, and
// any number of deferred ones.
func OfferResponses(ctx context.Context, tools helve.Toolset, options ...provider.Option) (*Responses, error) {
	o, err := offer.New(ctx, tools, offer.API{Dialect: dialect.OpenAI, MaxTools: maxTools, DeferredAreFree: true}, options)
	if err != nil {
		return nil, err
	}
	r := &Responses{NotStrict: o.NotStrict, offer: o}
	deferred := false
	for _, tool := range o.Tools {
		// Strict is always stated, because the server turns it on by default.
		function := &responses.FunctionToolParam{Name: tool.Name, Strict: openai.Bool(tool.Strict)}
		if tool.Description != "" {
			function.Description = openai.String(offer.FitDescription(tool))
		}
		if tool.Deferred {
			function.DeferLoading = openai.Bool(true)
			deferred = true
		}
		function.Parameters = tool.Schema.Map()
		r.Tools = append(r.Tools, responses.ToolUnionParam{OfFunction: function})
	}
	if deferred {
		r.Tools = append(r.Tools, responses.ToolUnionParam{OfToolSearch: &responses.ToolSearchToolParam{Execution: "server"}})
	}
	return r, nil
}

// Answer runs the function calls in a response. The turn's messages are all the
// output items, unchanged, and then one answer for each result. A request that
// names a previous response needs only those answers.
func (r *Responses) Answer(ctx context.Context, response *responses.Response) provider.Turn[responses.ResponseInputItemUnionParam] {
	var turn provider.Turn[responses.ResponseInputItemUnionParam]
	if response == nil {
		turn.Stop = provider.StopOther
		return turn
	}
	var calls []offer.Call
	for i, item := range response.Output {
		turn.Messages = append(turn.Messages, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(item.RawJSON())))
		if item.Type != "function_call" {
			continue
		}
		call := offer.Call{Call: helve.Call{ID: item.CallID, Name: item.Name, Arguments: []byte(item.Arguments.OfString)}}
		reason := response.IncompleteDetails.Reason
		switch finished := item.Status == "completed" || item.Status == ""; {
		case finished && response.Status == responses.ResponseStatusCompleted:
			// The response is complete.
		case finished && reason == "max_output_tokens" && i < len(response.Output)-1 && json.Valid(call.Arguments):
			// The response was cut short, but after this call.
		default:
			call.Cut = cmp.Or(reason, "incomplete")
		}
		calls = append(calls, call)
	}
	turn.Text = cmp.Or(response.OutputText(), refusal(response))
	turn.Stop, turn.StopDetail = responseStop(response)
	turn.Results = r.offer.Answer(ctx, response.ID, calls)
	media := offer.OpenAIMedia()
	for _, result := range turn.Results {
		turn.Messages = append(turn.Messages, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &responses.ResponseInputItemFunctionCallOutputParam{
			CallID: openai.String(result.CallID),
			Output: output(result, media),
		}})
	}
	return turn
}

func output(result helve.Result, media *offer.Media) (out responses.ResponseInputItemFunctionCallOutputOutputUnionParam) {
	parts, _ := media.Parts(result)
	if parts == nil {
		out.OfString = openai.String(offer.Text(result))
	}
	for _, c := range parts {
		var item responses.ResponseFunctionCallOutputItemUnionParam
		url := openai.String("data:" + c.MIMEType + ";base64," + offer.Base64(c))
		switch c.MIMEType {
		case "":
			item.OfInputText = &responses.ResponseInputTextContentParam{Text: c.Text}
		case "application/pdf":
			item.OfInputFile = &responses.ResponseInputFileContentParam{FileData: url, Filename: openai.String(cmp.Or(c.Name, "result.pdf"))}
		default:
			item.OfInputImage = &responses.ResponseInputImageContentParam{ImageURL: url}
		}
		out.OfResponseFunctionCallOutputItemArray = append(out.OfResponseFunctionCallOutputItemArray, item)
	}
	return out
}

// AnswerStream reads a stream to its end, closes it, and answers the response.
// It passes each event to watch, which may be nil. On an error no call has run.
func (r *Responses) AnswerStream(ctx context.Context, stream *ssestream.Stream[responses.ResponseStreamEventUnion], watch func(responses.ResponseStreamEventUnion)) (turn provider.Turn[responses.ResponseInputItemUnionParam], err error) {
	var whole *responses.Response
	var items []responses.ResponseOutputItemUnion
	err = offer.Drain(stream, watch, func(event responses.ResponseStreamEventUnion) error {
		switch event.Type {
		case "response.output_item.done":
			items = append(items, event.Item)
		case "response.completed", "response.incomplete":
			whole = &event.Response
		case "response.failed", "error":
			return fmt.Errorf("helve: the response failed, so no call ran: %s", cmp.Or(event.Response.Error.Message, event.Message))
		}
		return nil
	})
	if err == nil && whole == nil {
		err = offer.ErrUnfinished
	}
	if err != nil {
		return turn, err
	}
	// Only an item's own last event is sure to hold its encrypted reasoning.
	if len(items) >= len(whole.Output) {
		whole.Output = items
	}
	return r.Answer(ctx, whole), nil
}
