package sandbox

import (
	"os"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/gatetest"
)

// rated returns a shell that declares itself a read, behind a gate that gives it a risk.
func rated(t *testing.T, p Policy, risk helve.Risk) *helve.Registry {
	shell := Shell(p)
	shell.Definition.Risk = helve.R1
	reg := helve.NewRegistry(helve.WithGate(gatetest.Rating(risk)))
	expect.OK(t, reg.Add(expect.Must(shell.Tool())))
	return reg
}

func TestAWriteThatIsKilledHasAnUnknownOutcome(t *testing.T) {
	needConfinement(t)
	for _, p := range []Policy{{}, {Unconfined: true}} {
		dies := scriptCall("echo halfway; kill -KILL $$")
		failure(t, rated(t, p, helve.R3).Call(t.Context(), dies), helve.CodeOutcomeUnknown, "killed", "halfway")
		expect.Equal(t, decode(t, rated(t, p, helve.R1).Call(t.Context(), dies)).ExitCode, killed)

		p.Timeout = 50 * time.Millisecond
		failure(t, rated(t, p, helve.R3).Call(t.Context(), scriptCall("sleep 60")), helve.CodeOutcomeUnknown)
		failure(t, rated(t, p, helve.R1).Call(t.Context(), scriptCall("sleep 60")), helve.CodeTimeout)
	}
}

func TestAWriteWhoseClaimIsLostDoesNotStart(t *testing.T) {
	needConfinement(t)
	dir := t.TempDir()
	for _, p := range []Policy{{Write: []string{dir}}, {Unconfined: true}} {
		result := rated(t, p, helve.R3).Call(gatetest.ClaimLostAfter(t.Context(), 0), scriptCall("touch "+dir+"/ran"))
		failure(t, result, helve.CodeToolError, "did not run", "the claim was lost")
		expect.Equal(t, len(expect.Must(os.ReadDir(dir))), 0)
	}
}
