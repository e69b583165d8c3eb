package plugin

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/helve/helve/internal/delivery"
)

// exchange is one try of a call to a plugin at a URL. It travels in the context, through
// the SDK, to the link's roundTripper.
type exchange struct {
	// done closes when the try is over. The SDK may then still post a notice of
	// cancellation with the same context values, which is no part of the call.
	done <-chan struct{}
	// authorization is the call's credentials.
	authorization Authorization
	// guard is nil for a read.
	guard *delivery.Guard
	// posted is set once the SDK has made a request for the call. It makes none in a session that has ended.
	posted atomic.Bool
	// refusal is the HTTP error that the call got. The SDK reports another error in its
	// place if the session ends at the same time.
	refusal atomic.Pointer[statusError]
}

type exchangeKey struct{}

// exchangeOf returns the exchange whose call a request carries, or nil for any other request.
func exchangeOf(r *http.Request) *exchange {
	e, _ := r.Context().Value(exchangeKey{}).(*exchange)
	if e == nil || r.Method != http.MethodPost {
		return nil
	}
	select {
	case <-e.done:
		return nil
	default:
		return e
	}
}

// statusError is an HTTP error in answer to a call. The SDK's own error would not have the
// status, and the SDK would end the session, with every other call that is in flight.
type statusError struct {
	status int
	// body is the start of the response, with any secrets still in it.
	body string
	// sessionLost says that the server no longer knows the session that the call named.
	sessionLost bool
}

func (e *statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.status, http.StatusText(e.status)))
}

// maxErrorBody is how many bytes of an HTTP error's body are read.
const maxErrorBody = 64 << 10

// readStatusError reads and closes a response.
func readStatusError(response *http.Response, inSession bool) *statusError {
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status is cause enough
	e := &statusError{
		status:      response.StatusCode,
		body:        strings.TrimSpace(string(body)),
		sessionLost: inSession && response.StatusCode == http.StatusNotFound,
	}
	message, _ := jsonrpc.DecodeMessage(body)
	if answer, ok := message.(*jsonrpc.Response); ok {
		if refusal, ok := errors.AsType[*jsonrpc.Error](answer.Error); ok {
			e.body = refusal.Message
		}
	}
	return e
}
