// This example lets a model use a tool through OpenAI's Responses API.
//
//	OPENAI_API_KEY=… go run ./examples/openai-responses
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/weather"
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
	offer, err := helveopenai.OfferResponses(ctx, tools)
	if err != nil {
		return "", err
	}
	client := openai.NewClient()
	params := responses.ResponseNewParams{Model: openai.ChatModelGPT6_2Sol, Tools: offer.Tools}
	history := &params.Input.OfInputItemList
	*history = append(*history, responses.ResponseInputItemParamOfMessage(question, responses.EasyInputMessageRoleUser))
	for {
		response, err := client.Responses.New(ctx, params)
		if err != nil {
			return "", err
		}
		turn := offer.Answer(ctx, response)
		if turn.Done() {
			return turn.Text, nil
		}
		*history = append(*history, turn.Messages...)
	}
}
