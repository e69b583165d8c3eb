// This example lets a model use a tool through Gemini.
//
//	GEMINI_API_KEY=… go run ./examples/gemini
package main

import (
	"context"
	"fmt"
	"log"

	"google.golang.org/genai"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/weather"
	"github.com/helve/helve/provider/helvegemini"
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
	offer, err := helvegemini.Offer(ctx, tools)
	if err != nil {
		return "", err
	}
	client, err := genai.NewClient(ctx, nil)
	if err != nil {
		return "", err
	}
	history := genai.Text(question)
	config := &genai.GenerateContentConfig{Tools: offer.Tools}
	for {
		response, err := client.Models.GenerateContent(ctx, "gemini-3.8-flash", history, config)
		if err != nil {
			return "", err
		}
		turn := offer.Answer(ctx, response)
		if turn.Done() {
			return turn.Text, nil
		}
		history = append(history, turn.Messages...)
	}
}
