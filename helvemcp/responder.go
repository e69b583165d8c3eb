package helvemcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve/internal/jsontree"
)

// responder writes what the direct path sends for one request, in the forms that the SDK uses.
// One goroutine uses it at a time.
type responder struct {
	*exchange
	id        any             // an int64 or a string
	server    json.RawMessage // the server's name and version
	questions *questions

	// streaming says that a message has gone ahead of the response.
	streaming bool
}

const (
	eventStart = "event: message\ndata: "
	eventEnd   = "\n\n"
)

// buffers has room for responses, so that a large one is not grown anew each time.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// maxKeptBuffer keeps one huge response from holding on to its memory.
const maxKeptBuffer = 4 << 20

// respond sends the response. The member that follows its id is appended by appendOutcome.
func (r *responder) respond(status int, appendOutcome func([]byte) []byte) {
	isEvent := r.takesEvents && status == http.StatusOK
	buffer := buffers.Get().(*[]byte)
	out := (*buffer)[:0]
	if isEvent {
		out = append(out, eventStart...)
	}
	out = append(out, `{"jsonrpc":"2.0","id":`...)
	out = appendID(out, r.id)
	out = appendOutcome(append(out, ','))
	out = append(out, '}')
	if isEvent {
		out = append(out, eventEnd...)
	}

	if !r.streaming {
		r.setHeaders(isEvent)
		r.w.Header()["Content-Length"] = []string{strconv.Itoa(len(out))}
		r.w.WriteHeader(status)
	}
	_, _ = r.w.Write(out) // it fails only if the client has left
	if cap(out) <= maxKeptBuffer {
		*buffer = out
		buffers.Put(buffer)
	}
}

func (r *responder) setHeaders(isEvent bool) {
	contentType := jsonType
	if isEvent {
		contentType = eventsType
	}
	r.w.Header()["Content-Type"] = []string{contentType}
	r.w.Header()["Cache-Control"] = []string{"no-cache, no-transform"}
}

func appendID(out []byte, id any) []byte {
	if n, isNumber := id.(int64); isNumber {
		return strconv.AppendInt(out, n, 10)
	}
	return jsontree.AppendString(out, id.(string))
}

// refuse responds with a JSON-RPC error.
func (r *responder) refuse(err error) {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok {
		refusal = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	status := http.StatusOK
	isBadRequest := refusal.Code == jsonrpc.CodeInvalidRequest || refusal.Code == jsonrpc.CodeInvalidParams && r.revision == sessionlessRevision
	if isBadRequest && !r.streaming {
		status = http.StatusBadRequest
	}
	r.respond(status, func(out []byte) []byte {
		out = strconv.AppendInt(append(out, `"error":{"code":`...), refusal.Code, 10)
		out = jsontree.AppendString(append(out, `,"message":`...), refusal.Message)
		return append(out, '}')
	})
}

// sendResult responds to a call. The SDK encodes any result but the plain kind that most are.
func (r *responder) sendResult(result *mcp.CallToolResult) {
	if text, structured, ok := plainParts(result); ok {
		r.respond(http.StatusOK, func(out []byte) []byte {
			out = append(r.appendResultStart(out), `"content":[{"type":"text","text":`...)
			out = append(jsontree.AppendString(out, text), "}]"...)
			if structured != nil {
				out = append(append(out, `,"structuredContent":`...), structured...)
			}
			return append(out, '}')
		})
		return
	}

	if r.revision == sessionlessRevision {
		result.Meta = withEntry(result.Meta, mcp.MetaKeyServerInfo, r.server)
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		r.refuse(err)
		return
	}
	r.respond(http.StatusOK, func(out []byte) []byte { return append(append(out, `"result":`...), encoded...) })
}

// plainParts returns the parts of a success that has one text, perhaps its JSON, and no more.
func plainParts(result *mcp.CallToolResult) (text string, structured json.RawMessage, ok bool) {
	if len(result.Content) != 1 || len(result.Meta) > 0 || result.IsError {
		return "", nil, false
	}
	part, isText := result.Content[0].(*mcp.TextContent)
	if !isText || part.Annotations != nil || len(part.Meta) > 0 {
		return "", nil, false
	}
	structured, isRaw := result.StructuredContent.(json.RawMessage)
	// An event ends at a line break.
	isOneLine := bytes.IndexByte(structured, '\n') < 0 && bytes.IndexByte(structured, '\r') < 0
	return part.Text, structured, result.StructuredContent == nil || isRaw && isOneLine
}

// appendResultStart opens a result, with what its revision has in each.
func (r *responder) appendResultStart(out []byte) []byte {
	out = append(out, `"result":{`...)
	if r.revision != sessionlessRevision {
		return out
	}
	out = append(out, `"resultType":"complete","_meta":{"`+mcp.MetaKeyServerInfo+`":`...)
	return append(append(out, r.server...), "},"...)
}

func (r *responder) sendList(entries []entry, nextCursor string) {
	r.respond(http.StatusOK, func(out []byte) []byte {
		out = append(r.appendResultStart(out), `"ttlMs":0,"cacheScope":"`+cacheScope+`",`...)
		if nextCursor != "" {
			out = append(jsontree.AppendString(append(out, `"nextCursor":`...), nextCursor), ',')
		}
		out = append(out, `"tools":[`...)
		for i, e := range entries {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(out, e.listed.encoded()...)
		}
		return append(out, "]}"...)
	})
}

// sendAhead sends a notification, or a request if it has an id, before the response.
func (r *responder) sendAhead(id jsonrpc.ID, method string, params mcp.Params) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	message, err := jsonrpc.EncodeMessage(&jsonrpc.Request{ID: id, Method: method, Params: encoded})
	if err != nil {
		return err
	}
	if !r.streaming {
		r.setHeaders(true)
		r.streaming = true
	}
	if _, err := r.w.Write(slices.Concat([]byte(eventStart), message, []byte(eventEnd))); err != nil {
		return err
	}
	return http.NewResponseController(r.w).Flush()
}

func (r *responder) NotifyProgress(_ context.Context, params *mcp.ProgressNotificationParams) error {
	return r.sendAhead(jsonrpc.ID{}, "notifications/progress", params)
}

func (r *responder) NotifyElicitationComplete(_ context.Context, params *mcp.ElicitationCompleteParams) error {
	return r.sendAhead(jsonrpc.ID{}, "notifications/elicitation/complete", params)
}
