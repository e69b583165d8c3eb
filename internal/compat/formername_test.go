package compat

import (
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

func TestANameThatIsCutAnewKeepsItsFingerprintAndTarget(t *testing.T) {
	tools := fingerprintTools(t, func(t *testing.T, reg *helve.Registry) {
		description := expect.Must(openapi.Load(t.Context(), fingerprintDir+"openapi30.yaml", openapi.Options{MaxNameLength: 64}))
		expect.OK(t, reg.Add(expect.Must(endpoint.Service{}.Tools(description.Operations...))...))
	})
	renamed := tools[slices.IndexFunc(tools, func(tool fingerprintedTool) bool { return tool.FormerName != "" })]
	expect.Equal(t, strings.Contains(renamed.Name, "_size_"), true)
	expect.Contains(t, string(readFingerprintFile("golden.txt")), "openapi30/"+renamed.FormerName+" "+renamed.fingerprint)
	expect.Contains(t, string(readFingerprintFile("targets.txt")), "openapi30/"+renamed.FormerName+" "+renamed.targetDigest)
}
