package helvemcp

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/expect"
	"github.com/helve/helve/internal/nodetest"
)

// fixtures returns the tools that the conformance suite calls by name.
func fixtures(t *testing.T) *helve.Registry {
	image := helve.Content{Kind: helve.KindImage, MIMEType: "image/png", Data: []byte("\x89PNG\r\n\x1a\n")}
	resource := helve.Content{Kind: helve.KindResource, URI: "test://note", MIMEType: "text/plain", Text: "A note."}
	return registry(t,
		named("test_simple_text", returning("Some text.")),
		named("test_image_content", returning(image)),
		named("test_audio_content", returning(helve.Content{Kind: helve.KindAudio, MIMEType: "audio/wav", Data: []byte("RIFF")})),
		named("test_embedded_resource", returning(resource)),
		named("test_multiple_content_types", returning([]helve.Content{{Text: "Three parts."}, image, resource})),
		named("test_error_handling", func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("it always fails") }),
		named("test_tool_with_progress", func(ctx context.Context, _ json.RawMessage) (any, error) {
			for _, done := range []float64{0, 50, 100} {
				helve.ReportProgress(ctx, helve.Progress{Done: done, Total: 100})
			}
			return "Done.", nil
		}),
	)
}

func TestTheConformanceSuitePasses(t *testing.T) {
	common := []string{
		"tools-list", "tools-call-simple-text", "tools-call-image", "tools-call-audio", "tools-call-embedded-resource",
		"tools-call-mixed-content", "tools-call-error", "tools-call-with-progress",
		"server-sse-multiple-streams", "dns-rebinding-protection",
	}
	passed := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`)
	for revision, scenarios := range map[string][]string{
		sessionRevision:     {"server-initialize", "ping"},
		sessionlessRevision: {"caching", "http-header-validation"},
	} {
		for _, scenario := range append(scenarios, common...) {
			t.Run(revision+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				url := listen(t, newHandler(t, fixtures(t)))
				out := nodetest.Run(t, "conformance", "server", "--url", url, "--spec-version", revision, "--scenario", scenario)
				expect.Contains(t, out, scenario)
				if !passed.MatchString(out) {
					t.Errorf("no check passed, or one failed:\n%s", out)
				}
			})
		}
	}
}
