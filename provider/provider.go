// Package provider has the options and the result that the packages for model
// APIs share: helveopenai, helveanthropic, helvegemini and helvecopilot.
//
// Each works in two steps, in its SDK's own types. An offer shows a toolset to
// the API as request tools. Its Answer then runs the calls in a response, and
// returns a [Turn] with the messages to append.
//
// An offer holds the tools as they were when it was made, in a stable order.
// Keep one for a whole conversation, which keeps the prompt cache warm; calls
// still go to the live toolset. It is safe for concurrent use.
//
// For an agent framework that talks to the model itself, see [Functions].
package provider

import (
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/offer"
)

// Option configures an offer.
type Option func(*offer.Settings)

// WithStrict asks the API to make the model keep to each schema. A tool whose
// schema strict mode cannot express is offered without it, and the offer's
// NotStrict says why.
func WithStrict() Option { return func(s *offer.Settings) { s.Strict = true } }

// WithConcurrency limits how many reads of one turn run at once: 8 by default.
// Other calls always run alone, in the order given.
func WithConcurrency(n int) Option { return func(s *offer.Settings) { s.Concurrency = n } }

// WithMaxTools replaces the API's limit on the number of tools, for a compatible
// server that has another.
func WithMaxTools(n int) Option { return func(s *offer.Settings) { s.MaxTools = n } }

// WithConversation names the conversation that the calls belong to. They then
// also get idempotency keys, so that answering one response twice repeats no
// governed write.
func WithConversation(id string) Option { return func(s *offer.Settings) { s.Conversation = id } }

// Turn is a model's response, answered.
type Turn[Message any] struct {
	// Messages go at the end of the history: the model's own, then the answers.
	Messages []Message
	// Results has one result for each call, in order.
	Results []helve.Result
	// Text is what the model said.
	Text string
	// Paused says that the API stopped midway, and goes on if it is asked again.
	Paused bool
	// Stop says why the response ended, in the same terms for every API.
	Stop Stop
	// StopDetail is the API's own word for that, such as "SAFETY".
	StopDetail string
}

// Stop is the reason why a response ended. A turn that is done has the model's
// whole answer only if it is [StopComplete].
type Stop string

// The reasons why a response ends.
const (
	StopComplete  Stop = "complete"  // the model finished its text or its calls
	StopLimit     Stop = "limit"     // it reached a limit, such as that on tokens
	StopRefused   Stop = "refused"   // the model refused, or a filter blocked the request or the response
	StopMalformed Stop = "malformed" // the API could not read what the model wrote
	StopOther     Stop = "other"     // the API gave another reason, or none
)

// Done reports whether the model has nothing to go on with: it made no call, or
// a result is for the user.
func (t Turn[Message]) Done() bool {
	return len(t.Results) == 0 && !t.Paused || len(t.Direct()) > 0
}

// Direct returns the results of return_direct tools, which are for the user.
func (t Turn[Message]) Direct() []helve.Result {
	return slices.DeleteFunc(slices.Clone(t.Results), func(r helve.Result) bool { return !r.ReturnDirect })
}

// Waiting returns the results of calls that wait for a person: those that a gate
// has stored, and those that need an approval which cannot be had.
func (t Turn[Message]) Waiting() []helve.Result {
	return slices.DeleteFunc(slices.Clone(t.Results), func(r helve.Result) bool {
		return r.Failure == nil || r.Failure.Code != helve.CodePending && r.Failure.Code != helve.CodeApprovalRequired
	})
}
