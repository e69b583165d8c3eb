package helveopenai

import (
	"cmp"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/helve/helve/provider"
)

// stops has the reasons of both APIs.
var stops = map[string]provider.Stop{
	"stop":              provider.StopComplete,
	"tool_calls":        provider.StopComplete,
	"function_call":     provider.StopComplete,
	"completed":         provider.StopComplete,
	"length":            provider.StopLimit,
	"max_output_tokens": provider.StopLimit,
	"max_messages":      provider.StopLimit,
	"content_filter":    provider.StopRefused,
}

func chatStop(choice openai.ChatCompletionChoice) (_ provider.Stop, detail string) {
	if choice.Message.Refusal != "" {
		return provider.StopRefused, "refusal"
	}
	return cmp.Or(stops[choice.FinishReason], provider.StopOther), choice.FinishReason
}

func responseStop(response *responses.Response) (_ provider.Stop, detail string) {
	if refusal(response) != "" {
		return provider.StopRefused, "refusal"
	}
	detail = cmp.Or(response.IncompleteDetails.Reason, string(response.Status))
	return cmp.Or(stops[detail], provider.StopOther), detail
}

// refusal returns the words with which the model refused, if it did.
func refusal(response *responses.Response) (text string) {
	for _, item := range response.Output {
		for _, part := range item.Content {
			text += part.Refusal
		}
	}
	return text
}
