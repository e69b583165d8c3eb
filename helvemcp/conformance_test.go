package helvemcp

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
)

// fixtures returns the tools that the conformance suite calls by name.
func fixtures(t *testing.T) *helve.Registry {
	image := helve.Content{Kind: helve.KindImage, MIMEType: "image/png", Data: []byte("\x89PNG\r\n\x1a\n")}
	resource := helve.Content{Kind: helve.KindResource, URI: "test://note", MIMEType: "text/plain", Text: "A note."}
	reg := registry(t,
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
	expect.OK(t, reg.Add(named("test_trigger_tool_change", func(context.Context, json.RawMessage) (any, error) {
		return nil, reg.Replace([]string{"added"}, named("added", returning("")))
	})))
	return reg
}

// The suite fails on any scenario of a revision that is not in its baseline, and on
// any in the baseline that passes.
func TestTheConformanceSuitePasses(t *testing.T) {
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) {
			baseline := expect.Must(filepath.Abs("testdata/baseline-" + revision + ".yml"))
			out := nodetest.Run(t, "conformance", "server", "--url", listen(t, newHandler(t, fixtures(t))),
				"--requirements", revision, "--expected-failures", baseline)
			expect.Contains(t, out, "✓ tools-list:", "✓ dns-rebinding-protection:")
			for _, call := range []string{"simple-text", "image", "audio", "embedded-resource", "mixed-content", "error", "with-progress"} {
				expect.Contains(t, out, "✓ tools-call-"+call+":")
			}
		})
	}
}
