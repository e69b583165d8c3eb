// This example lets a model use a tool through Anthropic's Messages API, streamed.
//
//	ANTHROPIC_API_KEY=… go run ./examples/anthropic
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/weather"
	"github.com/helve/helve/provider/helveanthropic"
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
	offer, err := helveanthropic.Offer(ctx, tools)
	if err != nil {
		return "", err
	}
	client := anthropic.NewClient()
	params := anthropic.MessageNewParams{Model: anthropic.ModelClaudeSonnet5_5, MaxTokens: 4096, Tools: offer.Tools}
	params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewTextBlock(question)))
	for {
		turn, err := offer.AnswerStream(ctx, client.Messages.NewStreaming(ctx, params), nil)
		if err != nil || turn.Done() {
			return turn.Text, err
		}
		params.Messages = append(params.Messages, turn.Messages...)
	}
}
