package helvegemini

import (
	"cmp"
	"slices"

	"google.golang.org/genai"

	"github.com/helve/helve/provider"
)

// maxRetries is how many times in a row the model is asked again after a malformed response.
const maxRetries = 2

const retryRequest = "Your last response could not be read, so no function ran. " +
	"Try again. Call only the declared functions, with valid JSON arguments and no code around them."

var stops = map[genai.FinishReason]provider.Stop{
	genai.FinishReasonStop: provider.StopComplete,

	genai.FinishReasonMaxTokens:        provider.StopLimit,
	genai.FinishReasonContinuation:     provider.StopLimit,
	genai.FinishReasonTooManyToolCalls: provider.StopLimit,

	genai.FinishReasonMalformedFunctionCall: provider.StopMalformed,
	genai.FinishReasonMalformedResponse:     provider.StopMalformed,
	genai.FinishReasonUnexpectedToolCall:    provider.StopMalformed,

	genai.FinishReasonSafety:                 provider.StopRefused,
	genai.FinishReasonRecitation:             provider.StopRefused,
	genai.FinishReasonLanguage:               provider.StopRefused,
	genai.FinishReasonBlocklist:              provider.StopRefused,
	genai.FinishReasonProhibitedContent:      provider.StopRefused,
	genai.FinishReasonSPII:                   provider.StopRefused,
	genai.FinishReasonImageSafety:            provider.StopRefused,
	genai.FinishReasonImageProhibitedContent: provider.StopRefused,
	genai.FinishReasonImageRecitation:        provider.StopRefused,
	genai.FinishReasonEscalation:             provider.StopRefused,
	genai.FinishReasonPupLimitedDisabled:     provider.StopRefused,
	genai.FinishReasonModelArmor:             provider.StopRefused,
}

// stop says why a response ended.
func stop(response *genai.GenerateContentResponse) (_ provider.Stop, detail string) {
	if reason := blockReason(response); reason != "" {
		return provider.StopRefused, reason
	}
	if response == nil || len(response.Candidates) == 0 {
		return provider.StopOther, ""
	}
	reason := response.Candidates[0].FinishReason
	return cmp.Or(stops[reason], provider.StopOther), string(reason)
}

// blockReason says why the request was blocked before the model saw it, if it was.
func blockReason(response *genai.GenerateContentResponse) string {
	if response == nil || response.PromptFeedback == nil {
		return ""
	}
	return string(response.PromptFeedback.BlockReason)
}

// After returns the offer for answering the response to a history. It counts malformed
// responses from that history. Use it if conversations share an offer, or if each request
// has a new one:
//
//	turn := offer.After(history).Answer(ctx, response)
func (f *Functions) After(history []*genai.Content) *Functions {
	next := &Functions{Tools: f.Tools, ToolConfig: f.ToolConfig, offer: f.offer}
	for _, message := range slices.Backward(history) {
		if !isRetryRequest(message) {
			break
		}
		next.malformed.Add(1)
	}
	return next
}

func isRetryRequest(message *genai.Content) bool {
	return message != nil && len(message.Parts) == 1 && message.Parts[0] != nil && message.Parts[0].Text == retryRequest
}

// askAgain answers a malformed response, which itself stays out of the history.
func (f *Functions) askAgain(turn provider.Turn[*genai.Content]) provider.Turn[*genai.Content] {
	if f.malformed.Add(1) > maxRetries {
		f.malformed.Store(0)
		return turn
	}
	turn.Paused = true
	turn.Messages = []*genai.Content{genai.NewContentFromText(retryRequest, genai.RoleUser)}
	return turn
}
