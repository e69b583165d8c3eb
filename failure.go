package helve

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/suggest"
)

// Code says why a call gave no result.
type Code string

// The codes of a [Failure].
const (
	CodeUnknownTool      Code = "unknown_tool"      // no such tool, for this caller
	CodeInvalidArguments Code = "invalid_arguments" // see the problems
	CodeToolError        Code = "tool_error"        // the tool returned an error
	CodeInternal         Code = "internal"          // a panic or another fault, which is logged
	CodeTimeout          Code = "timeout"           // time ran out
	CodeCanceled         Code = "canceled"          // the caller gave up
	CodeRateLimited      Code = "rate_limited"      // too many calls; it did not run
	CodeApprovalRequired Code = "approval_required" // a person must approve, and none can be asked
	CodePending          Code = "pending"           // stored, and not finished yet
	CodeDenied           Code = "denied"            // a person or a rule said no
	CodeBlocked          Code = "blocked"           // the tool is R5
	CodeOutcomeUnknown   Code = "outcome_unknown"   // a write was interrupted and may have taken effect
)

// Failure says why a call gave no result, in words that a model can act on.
//
// A tool can return a *Failure as its error to choose the code, such as
// CodeInvalidArguments with problems of its own. Codes that speak for the
// registry or the gate (unknown_tool, approval_required, pending and blocked)
// become tool_error.
type Failure struct {
	Code     Code      `json:"code"`
	Message  string    `json:"message"`
	Problems []Problem `json:"problems,omitempty"`

	cause error
}

// Problem is one thing wrong with a call's arguments. Its Path is a JSON Pointer,
// "" for the whole text, and its Message says what was expected and what came.
type Problem = arguments.Problem

// Repair is one thing that was repaired in a call's arguments. Its Path is a JSON
// Pointer, "" for the whole text, and its Message says what was done.
type Repair = arguments.Repair

// Error returns the message and the problems, one to a line.
func (f *Failure) Error() string {
	var b strings.Builder
	b.WriteString(f.Message)
	for _, p := range f.Problems {
		fmt.Fprintf(&b, "\n- %s: %s", cmp.Or(p.Path, "arguments"), p.Message)
	}
	return b.String()
}

// Unwrap returns the error that the tool returned, if it returned one. Secrets
// are not masked in it.
func (f *Failure) Unwrap() error {
	if f == nil {
		return nil
	}
	return f.cause
}

func failed(code Code, format string, args ...any) Result {
	return Result{Failure: &Failure{Code: code, Message: fmt.Sprintf(format, args...)}}
}

func unknownTool(name string, offered []string) Result {
	return failed(CodeUnknownTool, "there is no tool named %.100q%s", name, suggest.Hint(name, offered))
}
