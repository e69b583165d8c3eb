package helvetest

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
)

// Approver is a gate that stands in for the people who decide R3 and R4 calls.
// The zero value approves them all.
//
// As under package govern, an approved call and a background one run as stored calls. The
// tool gets the principal, an idempotency key and what [helve.WithStoredContext] prepares,
// but no value of the caller's or of middleware. Unlike there, the caller waits for it
// and gets its events, and a key that the caller states is kept.
type Approver struct {
	// Deny names the tools whose calls are declined.
	Deny []string

	mu      sync.Mutex
	asked   []helve.Call
	runners []*helve.Runner // one for each registry that has this gate
}

// Asked returns the calls that needed approval, with the arguments that a person would have seen.
func (a *Approver) Asked() []helve.Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.asked)
}

// Install adds nothing to the registry.
func (a *Approver) Install(runner *helve.Runner) helve.Installation {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.runners = append(a.runners, runner)
	return helve.Installation{}
}

// Pass decides a call.
func (a *Approver) Pass(ctx context.Context, req *helve.Request, run helve.Next) helve.Result {
	ctx, p := takeProbe(ctx)
	switch {
	case p != nil && p.previewOnly:
		return p.look(ctx, req)
	case req.Risk() >= helve.R3:
	case p != nil || req.Definition().Background:
		return a.runStored(ctx, req, run, p)
	default:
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
	return a.runStored(ctx, req, run, p)
}

// runStored runs a call as a durable gate would after storing it. The probe may be nil.
func (a *Approver) runStored(ctx context.Context, req *helve.Request, run helve.Next, p *probe) helve.Result {
	stored := helve.StoredCall{Call: req.Call(), Fingerprint: req.Fingerprint(), Target: req.Target()}
	stored.Call.Arguments = req.Arguments()
	stored.Principal, _ = helve.PrincipalFrom(ctx)
	a.mu.Lock()
	runners := slices.Clone(a.runners)
	a.mu.Unlock()

	for _, runner := range runners {
		later, resumed, failure := runner.Resume(withoutValues{ctx}, stored)
		// Another registry may have a tool of the same name, so compare the tools themselves.
		if failure == nil && accepted.From(later).Tool == accepted.From(ctx).Tool {
			stored.Call.IdempotencyKey = cmp.Or(stored.Call.IdempotencyKey, "op_"+rand.Text())
			outcome := runner.Execute(later, resumed, helve.Attempt{IdempotencyKey: stored.Call.IdempotencyKey})
			if p != nil {
				p.runner = runner
				p.stored = stored
				p.outcome = outcome
			}
			return outcome.Result
		}
	}
	// The tool has just been replaced, or a gate that wraps this one did not call Install.
	return run(helve.WithPrincipal(withoutValues{ctx}, stored.Principal))
}

// withoutValues is a context that ends with its parent, and has none of its values but
// the listener of [helve.Events].
type withoutValues struct{ context.Context }

func (c withoutValues) Value(key any) any {
	if _, ok := key.(accepted.ListenerKey); ok {
		return c.Context.Value(key)
	}
	return nil
}
