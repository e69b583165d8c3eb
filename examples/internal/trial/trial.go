// Package trial tests the examples for model APIs, which differ only in their loop.
package trial

import (
	"context"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/weather"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/apitest"
	"github.com/helve/helve/internal/testkit/expect"
)

// Loop points every SDK at a local server, whose model makes two calls and then answers.
func Loop(t *testing.T, ask func(context.Context, helve.Toolset, string) (string, error)) {
	server := apitest.Serve(t, apitest.Reply{Calls: []apitest.Call{
		{Name: "get_climate", Arguments: `{"city":"Oslo","month":7}`},
		{Name: "get_climate", Arguments: `{"city":"Lima","month":"7"}`},
	}}, apitest.Reply{Text: "Oslo, just."})
	for _, name := range []string{"OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"} {
		t.Setenv(name, server.URL)
	}
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"} {
		t.Setenv(name, "key")
	}
	t.Setenv("GOOGLE_GENAI_USE_VERTEXAI", "false")
	answer, err := ask(t.Context(), helvetest.Registry(t, weather.HelveTools()...), weather.Question)
	expect.OK(t, err)
	expect.Equal(t, answer, "Oslo, just.")
	expect.Contains(t, server.Last().String(), weather.Question, "celsius", ":18}", ":17}")
}
