package provider_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/apitest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider"
	"github.com/helve/helve/provider/helvegemini"
	"github.com/helve/helve/provider/helveopenai"
)

func TestATurnSaysWhyItStopped(t *testing.T) {
	filters := map[string]string{"chat": "content_filter", "responses": "content_filter", "anthropic": "refusal", "gemini": "SAFETY"}
	eachAPI(t, func(t *testing.T, a api) {
		for want, reply := range map[provider.Stop]apitest.Reply{
			provider.StopComplete: {Text: "Yes."},
			provider.StopLimit:    {Text: "Ye", Cut: true},
			provider.StopRefused:  {Stop: filters[a.name]},
			provider.StopOther:    {Stop: "a_new_reason"},
		} {
			server := apitest.Serve(t, reply)
			c := expect.Must(a.open(t.Context(), server.URL, a.stream, helve.NewRegistry(), nil))
			got := expect.Must(c.next())
			expect.Equal(t, got.Stop, want)
			expect.Equal(t, got.Done(), true)
			expect.Contains(t, got.StopDetail, reply.Stop)
		}
	})
}

func TestGeminiIsAskedAgainTwiceAfterAMalformedCall(t *testing.T) {
	malformed := apitest.Reply{Stop: "MALFORMED_FUNCTION_CALL"}
	unexpected := calls("read", `{}`)
	unexpected.Stop = "UNEXPECTED_TOOL_CALL"
	for _, stream := range []bool{false, true} {
		reg := answering(t, map[string]any{"read": "ok"}, helve.Definition{Name: "read", Risk: helve.R1})
		// A good response starts the count again.
		server := apitest.Serve(t, malformed, calls("read", `{}`), malformed, unexpected, malformed)
		c := expect.Must(openGemini(t.Context(), server.URL, stream, reg, nil))
		var turns []string
		for done := false; !done; {
			got := expect.Must(c.next())
			turns = append(turns, fmt.Sprintf("%s:%d", got.Stop, len(got.Results)))
			done = got.Done()
		}
		expect.JSON(t, turns, `["malformed:0","complete:1","malformed:0","malformed:0","malformed:0"]`)
		expect.Contains(t, server.Last().String(), "no function ran")
	}
}

func TestEachHistoryHasItsOwnCountOfMalformedCalls(t *testing.T) {
	shared := expect.Must(helvegemini.Offer(t.Context(), helve.NewRegistry()))
	malformed := &genai.GenerateContentResponse{Candidates: []*genai.Candidate{{FinishReason: genai.FinishReasonMalformedFunctionCall}}}
	answer := func(history *[]*genai.Content) (done bool) {
		turn := shared.After(*history).Answer(t.Context(), malformed)
		*history = append(*history, turn.Messages...)
		return turn.Done()
	}
	first := genai.Text("Go.")
	second := genai.Text("Go.")
	for _, want := range []bool{false, false, true} {
		expect.Equal(t, answer(&first), want)
		expect.Equal(t, answer(&second), want)
	}

	// The user's next message starts the count again.
	first = append(first, genai.Text("Once more.")...)
	expect.Equal(t, answer(&first), false)
}

func TestABlockedPromptIsARefusal(t *testing.T) {
	offer := expect.Must(helvegemini.Offer(t.Context(), helve.NewRegistry()))
	blocked := &genai.GenerateContentResponse{PromptFeedback: &genai.GenerateContentResponsePromptFeedback{BlockReason: "BLOCKLIST"}}
	stream := func(yield func(*genai.GenerateContentResponse, error) bool) { yield(blocked, nil) }
	streamed := expect.Must(offer.AnswerStream(t.Context(), stream, nil))
	expect.Equal(t, streamed.Stop, provider.StopRefused)
	expect.Equal(t, offer.Answer(t.Context(), blocked).StopDetail, "BLOCKLIST")
}

func TestOpenAIsRefusalIsTheTurnsText(t *testing.T) {
	var completion openai.ChatCompletion
	expect.OK(t, json.Unmarshal([]byte(`{"choices":[{"finish_reason":"stop","message":{"refusal":"No."}}]}`), &completion))
	chat := expect.Must(helveopenai.OfferChat(t.Context(), helve.NewRegistry())).Answer(t.Context(), &completion)
	expect.Equal(t, chat.Text, "No.")
	expect.Equal(t, chat.Stop, provider.StopRefused)

	var response responses.Response
	expect.OK(t, json.Unmarshal([]byte(`{"status":"completed","output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`), &response))
	turn := expect.Must(helveopenai.OfferResponses(t.Context(), helve.NewRegistry())).Answer(t.Context(), &response)
	expect.Equal(t, turn.Text, "No.")
	expect.Equal(t, turn.Stop, provider.StopRefused)
}
