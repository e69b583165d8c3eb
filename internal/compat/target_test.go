package compat

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/testkit/expect"
)

// TestTargetsNeverChange protects undos. A call is undone only while its tool has the
// target that was stored with it, so nothing updates targets.txt: correct the code instead.
func TestTargetsNeverChange(t *testing.T) {
	golden := strings.Split(strings.ReplaceAll(string(readFingerprintFile("targets.txt")), "\r", ""), "\n")
	for _, source := range slices.Sorted(maps.Keys(toolSources)) {
		t.Run(source, func(t *testing.T) {
			for _, tool := range fingerprintTools(t, toolSources[source]) {
				line := source + "/" + tool.Name + " " + tool.targetDigest
				if !slices.Contains(golden, line) {
					t.Errorf("a target has changed, which voids undos; only if the tool is new, add the line: %s", line)
				}
			}
		})
	}
}

func TestTheTargetOfAnHTTPToolIsItsMethodAndURL(t *testing.T) {
	describe := func(baseURL string, op endpoint.Operation) fingerprintedTool {
		op.Definition.Name = "t"
		return fingerprintTools(t, func(t *testing.T, reg *helve.Registry) {
			expect.OK(t, reg.Add(expect.Must(endpoint.Service{BaseURL: baseURL}.Tools(op))...))
		})[0]
	}
	const base = "https://things.example"
	first := describe(base, endpoint.Operation{Method: "POST", Path: "/a", Undo: "DELETE /wrong/{id}"})
	grown := describe(base, endpoint.Operation{Method: "POST", Path: "/a", Undo: "DELETE /a/{id}", Params: []endpoint.Param{{Name: "page", In: endpoint.InQuery}}})
	expect.Equal(t, grown.targetDigest, first.targetDigest)
	expect.Equal(t, grown.fingerprint == first.fingerprint, false)

	for _, other := range []fingerprintedTool{
		describe(base, endpoint.Operation{Method: "PUT", Path: "/a"}),
		describe(base, endpoint.Operation{Method: "POST", Path: "/b"}),
		describe(base+"/v2", endpoint.Operation{Method: "POST", Path: "/a"}),
	} {
		expect.Equal(t, other.targetDigest == first.targetDigest, false)
	}
}
