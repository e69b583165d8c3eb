package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/openai/openai-go/v3"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/provider"
	"github.com/helve/helve/provider/helveopenai"
)

const maxTurns = 10

type chat struct {
	// mu lets one answer be written at a time. A busy backend would lock each conversation.
	mu    sync.Mutex
	model openai.Client
	gov   *govern.Governor
	tools *helve.Registry
}

// say adds the user's words to a conversation, and streams the answer to out.
func (c *chat) say(ctx context.Context, id, text string, out io.Writer) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	conv, err := load(id)
	if err != nil {
		return err
	}
	conv.Messages = append(conv.Messages, openai.UserMessage(text))
	return c.answer(ctx, conv, out)
}

// resume tells the model how an operation ended. After an error the governor calls it again.
func (c *chat) resume(ctx context.Context, op govern.Operation) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	conv, err := load(op.Conversation)
	if err != nil {
		return err
	}
	if !slices.Contains(conv.Waiting, op.ID) {
		return nil // the model knows already: a notification can come twice
	}
	result, err := c.gov.Result(ctx, op.ID)
	if err != nil {
		return err
	}
	conv.Waiting = slices.DeleteFunc(conv.Waiting, func(id string) bool { return id == op.ID })
	conv.Messages = append(conv.Messages, outcome(op.ID, result)...)
	return c.answer(helve.WithPrincipal(ctx, op.Principal), conv, io.Discard)
}

// outcome words a result as if the model had asked for it, so that a tool's
// text does not get the authority of the user's.
func outcome(operation string, result helve.Result) []openai.ChatCompletionMessageParamUnion {
	call := openai.ChatCompletionMessageFunctionToolCallParam{ID: operation}
	call.Function.Name = "get_operation_outcome"
	call.Function.Arguments = fmt.Sprintf(`{"id":%q}`, operation)
	asked := openai.ChatCompletionAssistantMessageParam{ToolCalls: []openai.ChatCompletionMessageToolCallUnionParam{{OfFunction: &call}}}
	return []openai.ChatCompletionMessageParamUnion{{OfAssistant: &asked}, openai.ToolMessage(result.Text(), call.ID)}
}

// answer runs the model until it is done. It saves the conversation after each turn, so that
// a call that has run or is waiting is not forgotten if a later request fails.
func (c *chat) answer(ctx context.Context, conv *conversation, out io.Writer) error {
	offer, err := helveopenai.OfferChat(ctx, c.tools, provider.WithConversation(conv.ID))
	if err != nil {
		return err
	}
	show := func(chunk openai.ChatCompletionChunk) {
		for _, choice := range chunk.Choices {
			fmt.Fprint(out, choice.Delta.Content, choice.Delta.Refusal)
		}
	}
	for range maxTurns {
		params := openai.ChatCompletionNewParams{Model: openai.ChatModelGPT6_2Sol, Tools: offer.Tools, Messages: conv.Messages}
		turn, err := offer.AnswerStream(ctx, c.model.Chat.Completions.NewStreaming(ctx, params), show)
		if err != nil {
			return err
		}
		conv.Messages = append(conv.Messages, turn.Messages...)
		for _, result := range turn.Waiting() {
			conv.Waiting = append(conv.Waiting, result.Operation)
			fmt.Fprintf(out, "\n[waiting for approval: %s]\n", result.Operation)
		}
		if err := conv.save(); err != nil {
			return err
		}
		if turn.Done() {
			if turn.Stop != provider.StopComplete {
				fmt.Fprintf(out, "\n[stopped: %s]\n", turn.Stop)
			}
			return nil
		}
	}
	fmt.Fprintf(out, "\n[stopped after %d turns]\n", maxTurns)
	return nil
}
