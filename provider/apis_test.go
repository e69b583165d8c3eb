package provider_test

import (
	"context"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider"
	"github.com/helve/helve/provider/helveanthropic"
	"github.com/helve/helve/provider/helvegemini"
	"github.com/helve/helve/provider/helveopenai"
)

// chat is a conversation through one real SDK. Each call of next is one request.
type chat struct {
	notStrict map[string]string
	next      func() (turn, error)
}

type turn = provider.Turn[struct{}]

type api struct {
	name     string
	maxTools int
	stream   bool
	open     func(ctx context.Context, url string, stream bool, tools helve.Toolset, options []provider.Option) (chat, error)
}

// eachAPI runs a test for every API, streamed and not.
func eachAPI(t *testing.T, test func(*testing.T, api)) {
	for _, a := range []api{
		{name: "chat", maxTools: 128, open: openChat},
		{name: "responses", maxTools: 128, open: openResponses},
		{name: "anthropic", maxTools: 10_000, open: openAnthropic},
		{name: "gemini", maxTools: 512, open: openGemini},
	} {
		t.Run(a.name, func(t *testing.T) { test(t, a) })
		a.stream = true
		t.Run(a.name+" streamed", func(t *testing.T) { test(t, a) })
	}
}

// step makes one request in either way, and adds the turn to the history.
func step[Response, Message any](history *[]Message, stream bool, whole func() (Response, error),
	answer func(Response) provider.Turn[Message], streamed func() (provider.Turn[Message], error),
) func() (turn, error) {
	return func() (turn, error) {
		var t provider.Turn[Message]
		var err error
		var response Response
		if stream {
			t, err = streamed()
		} else if response, err = whole(); err == nil {
			t = answer(response)
		}
		*history = append(*history, t.Messages...)
		return turn{Results: t.Results, Text: t.Text, Paused: t.Paused, Stop: t.Stop, StopDetail: t.StopDetail}, err
	}
}

func openChat(ctx context.Context, url string, stream bool, tools helve.Toolset, options []provider.Option) (chat, error) {
	offer, err := helveopenai.OfferChat(ctx, tools, options...)
	if err != nil {
		return chat{}, err
	}
	type result = provider.Turn[openai.ChatCompletionMessageParamUnion]
	client := openai.NewClient(option.WithBaseURL(url), option.WithAPIKey("key"))
	params := openai.ChatCompletionNewParams{Model: "m", Tools: offer.Tools}
	return chat{offer.NotStrict, step(&params.Messages, stream,
		func() (*openai.ChatCompletion, error) { return client.Chat.Completions.New(ctx, params) },
		func(r *openai.ChatCompletion) result { return offer.Answer(ctx, r) },
		func() (result, error) {
			return offer.AnswerStream(ctx, client.Chat.Completions.NewStreaming(ctx, params), nil)
		})}, nil
}

func openResponses(ctx context.Context, url string, stream bool, tools helve.Toolset, options []provider.Option) (chat, error) {
	offer, err := helveopenai.OfferResponses(ctx, tools, options...)
	if err != nil {
		return chat{}, err
	}
	type result = provider.Turn[responses.ResponseInputItemUnionParam]
	client := openai.NewClient(option.WithBaseURL(url), option.WithAPIKey("key"))
	params := responses.ResponseNewParams{Model: "m", Tools: offer.Tools}
	return chat{offer.NotStrict, step((*[]responses.ResponseInputItemUnionParam)(&params.Input.OfInputItemList), stream,
		func() (*responses.Response, error) { return client.Responses.New(ctx, params) },
		func(r *responses.Response) result { return offer.Answer(ctx, r) },
		func() (result, error) {
			return offer.AnswerStream(ctx, client.Responses.NewStreaming(ctx, params), nil)
		})}, nil
}

func openAnthropic(ctx context.Context, url string, stream bool, tools helve.Toolset, options []provider.Option) (chat, error) {
	offer, err := helveanthropic.Offer(ctx, tools, options...)
	if err != nil {
		return chat{}, err
	}
	type result = provider.Turn[anthropic.MessageParam]
	client := anthropic.NewClient(anthropicoption.WithBaseURL(url), anthropicoption.WithAPIKey("key"))
	params := anthropic.MessageNewParams{Model: "m", MaxTokens: 100, Tools: offer.Tools}
	return chat{offer.NotStrict, step(&params.Messages, stream,
		func() (*anthropic.Message, error) { return client.Messages.New(ctx, params) },
		func(r *anthropic.Message) result { return offer.Answer(ctx, r) },
		func() (result, error) { return offer.AnswerStream(ctx, client.Messages.NewStreaming(ctx, params), nil) })}, nil
}

func openGemini(ctx context.Context, url string, stream bool, tools helve.Toolset, options []provider.Option) (chat, error) {
	offer, err := helvegemini.Offer(ctx, tools, options...)
	if err != nil {
		return chat{}, err
	}
	type result = provider.Turn[*genai.Content]
	client := expect.Must(genai.NewClient(ctx, &genai.ClientConfig{APIKey: "key", Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: url}}))
	history, config := genai.Text("Go."), &genai.GenerateContentConfig{Tools: offer.Tools, ToolConfig: offer.ToolConfig}
	return chat{nil, step(&history, stream,
		func() (*genai.GenerateContentResponse, error) {
			return client.Models.GenerateContent(ctx, "m", history, config)
		},
		func(r *genai.GenerateContentResponse) result { return offer.Answer(ctx, r) },
		func() (result, error) {
			return offer.AnswerStream(ctx, client.Models.GenerateContentStream(ctx, "m", history, config), nil)
		})}, nil
}
