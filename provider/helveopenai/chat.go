// Package helveopenai offers a toolset to OpenAI's Chat Completions and Responses
// APIs, through version 3 of the official SDK. Package provider has the options.
package helveopenai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/shared"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/modelapi/offer"
	"github.com/helve/helve/provider"
)

const maxTools = 128

// Chat is a toolset as offered to Chat Completions.
type Chat struct {
	// Tools go into each request.
	Tools []openai.ChatCompletionToolUnionParam
	// NotStrict says, by name, why a tool is not strict although that was asked for.
	NotStrict map[string]string

	offer *offer.Offer
}

// OfferChat offers the caller's tools to Chat Completions, which takes 128.
func OfferChat(ctx context.Context, tools helve.Toolset, options ...provider.Option) (*Chat, error) {
	o, err := offer.New(ctx, tools, offer.API{Dialect: dialect.OpenAI, MaxTools: maxTools}, options)
	if err != nil {
		return nil, err
	}
	chat := &Chat{NotStrict: o.NotStrict, offer: o}
	for _, tool := range o.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name}
		if tool.Description != "" {
			function.Description = openai.String(offer.FitDescription(tool))
		}
		if tool.Strict {
			function.Strict = openai.Bool(true)
		}
		function.Parameters = tool.Schema.Map()
		chat.Tools = append(chat.Tools, openai.ChatCompletionFunctionTool(function))
	}
	return chat, nil
}

// Answer runs the calls in a completion's first choice. The API takes only text
// from a tool, so an image is named but not shown.
func (c *Chat) Answer(ctx context.Context, completion *openai.ChatCompletion) provider.Turn[openai.ChatCompletionMessageParamUnion] {
	var turn provider.Turn[openai.ChatCompletionMessageParamUnion]
	if completion == nil || len(completion.Choices) == 0 {
		turn.Stop = provider.StopOther
		return turn
	}
	choice := completion.Choices[0]
	var calls []offer.Call
	for i, made := range choice.Message.ToolCalls {
		call := offer.Call{Call: helve.Call{ID: made.ID, Name: cmp.Or(made.Function.Name, made.Custom.Name), Arguments: []byte(made.Function.Arguments)}}
		switch reason := choice.FinishReason; {
		case reason == "tool_calls", reason == "stop", reason == "function_call":
			// The response is complete.
		case reason == "length" && i < len(choice.Message.ToolCalls)-1 && json.Valid(call.Arguments):
			// The response was cut short, but after this call.
		default:
			call.Cut = cmp.Or(reason, "no reason given")
		}
		calls = append(calls, call)
	}
	turn.Text = cmp.Or(choice.Message.Content, choice.Message.Refusal)
	turn.Stop, turn.StopDetail = chatStop(choice)
	turn.Results = c.offer.Answer(ctx, completion.ID, calls)
	turn.Messages = append(turn.Messages, choice.Message.ToParam())
	for _, result := range turn.Results {
		turn.Messages = append(turn.Messages, openai.ToolMessage(offer.Text(result), result.CallID))
	}
	return turn
}

// AnswerStream reads a stream to its end, closes it, and answers the completion.
// It passes each chunk to watch, which may be nil. On an error no call has run.
func (c *Chat) AnswerStream(ctx context.Context, stream *ssestream.Stream[openai.ChatCompletionChunk], watch func(openai.ChatCompletionChunk)) (turn provider.Turn[openai.ChatCompletionMessageParamUnion], err error) {
	var whole openai.ChatCompletionAccumulator
	err = offer.Drain(stream, watch, func(chunk openai.ChatCompletionChunk) error {
		// Some deployments send chunks of their own, with no id and no choice.
		if len(chunk.Choices) > 0 && !whole.AddChunk(chunk) {
			return errors.New("helve: a chunk does not fit the rest of the stream, so no call ran")
		}
		return nil
	})
	if err == nil && (len(whole.Choices) == 0 || whole.Choices[0].FinishReason == "") {
		err = offer.ErrUnfinished
	}
	if err != nil {
		return turn, err
	}
	return c.Answer(ctx, &whole.ChatCompletion), nil
}
