package plugin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/delivery"
)

// maxQuoted is how many characters of an HTTP error's body the model reads.
const maxQuoted = 2000

// try is what came of sending a call once.
type try struct {
	reader reader
	result *mcp.CallToolResult
	err    error
	// noEffect says that a write never reached the server, or was refused with an HTTP status.
	noEffect bool
	// sessionLost says that the call did not run only because its session was gone.
	sessionLost bool
	// unauthorized has the call's credentials, if it did not run because they got a 401.
	unauthorized *Authorization
}

// doubtsSession reports whether the try failed in a way that a new session may repair.
func (t try) doubtsSession() bool {
	if status, ok := errors.AsType[*statusError](t.err); ok {
		return status.status != http.StatusTooManyRequests
	}
	return t.err != nil && serversError(t.err) == nil && !errors.Is(t.err, context.Canceled)
}

// explain returns the error for a try that has no result, and has the server checked if it may be down.
func (p reader) explain(t try, name string, isRead bool) error {
	if refusal := serversError(t.err); refusal != nil {
		message := p.scrubError(refusal.Message)
		if isRead || refusedUnread(refusal) {
			return errors.New(message)
		}
		return delivery.Unknown(fmt.Sprintf("the plugin of %s answered with the error %d: %s", name, refusal.Code, message))
	}
	if status, ok := errors.AsType[*statusError](t.err); ok {
		return p.explainStatus(status, name, isRead || t.noEffect)
	}
	signal(p.probeNow)
	switch {
	case t.noEffect:
		cause := t.err
		if outer, ok := errors.AsType[*url.Error](cause); ok {
			cause = outer.Err // without the URL, which may hold a key
		}
		return delivery.NotRun(name, "nothing was sent to its plugin: "+p.scrubError(cause.Error()))
	case isRead:
		return errors.New("the plugin of " + name + " failed during the call, and is being restarted. Try again")
	}
	return delivery.Unknown("the plugin of " + name + " failed during the call")
}

func (p reader) explainStatus(e *statusError, name string, noEffect bool) error {
	answer := "its plugin answered " + e.Error()
	if e.body != "" {
		answer += fmt.Sprintf(": %.*s", maxQuoted, p.scrubError(e.body))
	}
	// Some servers answer 400 for a session that they have lost.
	if e.status == http.StatusBadRequest || e.status == http.StatusNotFound || e.status >= http.StatusInternalServerError {
		signal(p.probeNow)
	}
	switch {
	case !noEffect:
		return delivery.Unknown(name + " was sent, and " + answer)
	case p.NoEffectStatuses.Covers(e.status):
		return delivery.NotRun(name, answer)
	}
	return errors.New(name + " failed: " + answer)
}

// serversError returns the JSON-RPC error with which the server answered, if it did.
// The codes -32001 to -32005 are the SDK's own, for a connection that failed.
func serversError(err error) *jsonrpc.Error {
	refusal, _ := errors.AsType[*jsonrpc.Error](err)
	if refusal == nil || refusal.Code <= -32001 && refusal.Code >= -32005 {
		return nil
	}
	return refusal
}

// refusedUnread reports whether an error says that the request never got as far as a tool.
func refusedUnread(refusal *jsonrpc.Error) bool {
	switch refusal.Code {
	case jsonrpc.CodeParseError, jsonrpc.CodeInvalidRequest, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams:
		return true
	}
	return false
}

// isUnsettled reports whether a server that is itself a Helve says that the call may have
// taken effect, or may do so later. A code that this version does not know counts as that.
func isUnsettled(code helve.Code) bool {
	switch code {
	case "", helve.CodeToolError, helve.CodeUnknownTool, helve.CodeInvalidArguments, helve.CodeRateLimited,
		helve.CodeApprovalRequired, helve.CodeDenied, helve.CodeBlocked:
		return false
	}
	return true
}
