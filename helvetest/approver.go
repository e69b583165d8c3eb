package helvetest

import (
	"context"
	"slices"
	"sync"

	"github.com/helve/helve"
)

// Approver is a gate that stands in for the people who decide R3 and R4 calls.
// The zero value approves them all.
type Approver struct {
	// Deny names the tools whose calls are declined.
	Deny []string

	mu    sync.Mutex
	asked []helve.Call
}

// Asked returns the calls that needed approval, with the arguments that a person would have seen.
func (a *Approver) Asked() []helve.Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.asked)
}

// Install adds nothing.
func (*Approver) Install(*helve.Runner) helve.Installation { return helve.Installation{} }

// Pass decides a call.
func (a *Approver) Pass(ctx context.Context, req *helve.Request, run helve.Next) helve.Result {
	if req.Risk() < helve.R3 {
		return run(ctx)
	}
	call := req.Call()
	call.Arguments = req.MaskedArguments()
	a.mu.Lock()
	a.asked = append(a.asked, call)
	a.mu.Unlock()
	if slices.Contains(a.Deny, call.Name) {
		message := "the approver declined this call, so " + call.Name + " did not run"
		return helve.Result{Failure: &helve.Failure{Code: helve.CodeDenied, Message: message}}
	}
	return run(ctx)
}
