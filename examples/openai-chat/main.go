// This example lets a model use a tool through OpenAI's Chat Completions.
//
//	OPENAI_API_KEY=… go run ./examples/openai-chat
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/openai/openai-go/v3"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/weather"
	"github.com/helve/helve/provider"
	"github.com/helve/helve/provider/helveopenai"
)

func main() {
	reg := helve.NewRegistry()
	if err := reg.Add(weather.HelveTools()...); err != nil {
		log.Fatal(err)
	}
	answer, err := ask(context.Background(), reg, weather.Question)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

func ask(ctx context.Context, tools helve.Toolset, question string) (string, error) {
	offer, err := helveopenai.OfferChat(ctx, tools, provider.WithStrict())
	if err != nil {
		return "", err
	}
	client := openai.NewClient()
	params := openai.ChatCompletionNewParams{Model: openai.ChatModelGPT6_2Sol, Tools: offer.Tools}
	params.Messages = append(params.Messages, openai.UserMessage(question))
	for {
		completion, err := client.Chat.Completions.New(ctx, params)
		if err != nil {
			return "", err
		}
		turn := offer.Answer(ctx, completion)
		if turn.Done() {
			return turn.Text, nil
		}
		params.Messages = append(params.Messages, turn.Messages...)
	}
}
