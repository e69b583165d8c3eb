// Package helveanthropic offers a toolset to Anthropic's Messages API, through
// version 2 of the official SDK. Package provider has the options.
package helveanthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/modelapi/offer"
	"github.com/helve/helve/provider"
)

// Messages is a toolset as offered to the Messages API.
type Messages struct {
	// Tools go into each request. If any is deferred, the last is Anthropic's tool search.
	Tools []anthropic.ToolUnionParam
	// NotStrict says, by name, why a tool is not strict although that was asked
	// for. The API's limits are for a whole request, and priority decides who fits.
	NotStrict map[string]string

	offer *offer.Offer
}

// Offer offers the caller's tools to the Messages API, which takes 10,000.
func Offer(ctx context.Context, tools helve.Toolset, options ...provider.Option) (*Messages, error) {
	o, err := offer.New(ctx, tools, offer.API{Dialect: dialect.Anthropic, MaxTools: 10_000, Budgeted: true}, options)
	if err != nil {
		return nil, err
	}
	m := &Messages{NotStrict: o.NotStrict, offer: o}
	deferred := false
	for _, tool := range o.Tools {
		rest := tool.Schema.Map()
		shown := &anthropic.ToolParam{Name: tool.Name, InputSchema: anthropic.ToolInputSchemaParam{Properties: rest["properties"], ExtraFields: rest}}
		delete(rest, "properties")
		delete(rest, "type")
		if tool.Description != "" {
			shown.Description = anthropic.String(tool.Description)
		}
		if tool.Strict {
			shown.Strict = anthropic.Bool(true)
		}
		if tool.Deferred {
			shown.DeferLoading = anthropic.Bool(true)
			deferred = true
		}
		m.Tools = append(m.Tools, anthropic.ToolUnionParam{OfTool: shown})
	}
	if deferred {
		m.Tools = append(m.Tools, anthropic.ToolUnionParamOfToolSearchToolBm25_20251119(anthropic.ToolSearchToolBm25_20251119TypeToolSearchToolBm25_20251119))
	}
	return m, nil
}

// Answer runs the calls in a message. For a stream use AnswerStream: the SDK's
// Accumulate turns input that is not JSON into {}, which looks like a valid call.
func (m *Messages) Answer(ctx context.Context, message *anthropic.Message) provider.Turn[anthropic.MessageParam] {
	return m.answer(ctx, message, nil)
}

// AnswerStream reads a stream to its end, closes it, and answers the message.
// It passes each event to watch, which may be nil. On an error no call has run.
func (m *Messages) AnswerStream(ctx context.Context, stream *ssestream.Stream[anthropic.MessageStreamEventUnion], watch func(anthropic.MessageStreamEventUnion)) (turn provider.Turn[anthropic.MessageParam], err error) {
	var whole anthropic.Message
	inputs := map[int][]byte{}
	err = offer.Drain(stream, watch, func(event anthropic.MessageStreamEventUnion) error {
		if text := event.Delta.PartialJSON; text != "" {
			inputs[int(event.Index)] = append(inputs[int(event.Index)], text...)
		}
		if err := whole.Accumulate(event); err != nil {
			return fmt.Errorf("helve: an event does not fit the rest of the stream, so no call ran: %w", err)
		}
		return nil
	})
	if err == nil && whole.StopReason == "" {
		err = offer.ErrUnfinished
	}
	if err != nil {
		return turn, err
	}
	return m.answer(ctx, &whole, inputs), nil
}

// answer runs a message's calls. inputs has the arguments as they were streamed, by the
// index of their block, and takes precedence over what the SDK accumulated.
func (m *Messages) answer(ctx context.Context, message *anthropic.Message, inputs map[int][]byte) (turn provider.Turn[anthropic.MessageParam]) {
	if message == nil {
		turn.Stop = provider.StopOther
		return turn
	}
	turn.Stop = cmp.Or(stops[message.StopReason], provider.StopOther)
	turn.StopDetail = string(message.StopReason)
	if len(message.Content) == 0 {
		return turn // the API refuses an empty message in the history
	}
	var calls []offer.Call
	for i, block := range message.Content {
		turn.Text += block.Text
		if block.Type != "tool_use" {
			continue
		}
		call := offer.Call{Call: helve.Call{ID: block.ID, Name: block.Name, Arguments: block.Input}}
		if streamed := inputs[i]; streamed != nil {
			call.Arguments = streamed
		}
		if !isWhole(message.StopReason, i == len(message.Content)-1, call.Arguments) {
			call.Cut = cmp.Or(string(message.StopReason), "no reason given")
		}
		calls = append(calls, call)
	}
	turn.Paused = message.StopReason == anthropic.StopReasonPauseTurn
	turn.Results = m.offer.Answer(ctx, message.ID, calls)
	turn.Messages = append(turn.Messages, message.ToParam())
	var answers []anthropic.ContentBlockParamUnion
	media := offer.AnthropicMedia()
	for _, result := range turn.Results {
		answer := &anthropic.ToolResultBlockParam{ToolUseID: result.CallID, Content: content(result, media)}
		if result.Failure != nil && result.Failure.Code != helve.CodePending {
			answer.IsError = anthropic.Bool(true)
		}
		answers = append(answers, anthropic.ContentBlockParamUnion{OfToolResult: answer})
	}
	if answers != nil {
		turn.Messages = append(turn.Messages, anthropic.NewUserMessage(answers...))
	}
	return turn
}

var stops = map[anthropic.StopReason]provider.Stop{
	anthropic.StopReasonEndTurn:                    provider.StopComplete,
	anthropic.StopReasonToolUse:                    provider.StopComplete,
	anthropic.StopReasonStopSequence:               provider.StopComplete,
	anthropic.StopReasonMaxTokens:                  provider.StopLimit,
	anthropic.StopReasonModelContextWindowExceeded: provider.StopLimit,
	anthropic.StopReasonPauseTurn:                  provider.StopLimit,
	anthropic.StopReasonRefusal:                    provider.StopRefused,
}

// isWhole reports whether a call is sure to be complete. When a response is cut short,
// only a call that another block follows can be.
func isWhole(reason anthropic.StopReason, last bool, input []byte) bool {
	switch reason {
	case anthropic.StopReasonToolUse, anthropic.StopReasonEndTurn, anthropic.StopReasonPauseTurn:
		return true
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonModelContextWindowExceeded, anthropic.StopReasonStopSequence:
		return !last && json.Valid(input)
	}
	return false
}

func content(result helve.Result, media *offer.Media) (blocks []anthropic.ToolResultBlockParamContentUnion) {
	parts, _ := media.Parts(result)
	if parts == nil {
		parts = []helve.Content{{Text: offer.Text(result)}}
	}
	for _, c := range parts {
		var block anthropic.ToolResultBlockParamContentUnion
		switch c.MIMEType {
		case "":
			block.OfText = &anthropic.TextBlockParam{Text: c.Text}
		case "application/pdf":
			block.OfDocument = anthropic.NewDocumentBlock(anthropic.Base64PDFSourceParam{Data: offer.Base64(c)}).OfDocument
		default:
			block.OfImage = anthropic.NewImageBlockBase64(c.MIMEType, offer.Base64(c)).OfImage
		}
		blocks = append(blocks, block)
	}
	return blocks
}
