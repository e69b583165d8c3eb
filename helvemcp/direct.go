package helvemcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp/internal/envelope"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/traceparent"
)

// This file is the direct path. It answers an ordinary tools/call or tools/list without the
// SDK's transport, which decodes each message several times. It takes only requests that the
// SDK would accept too, and leaves the rest as they came, so the SDK words every refusal.

// directRevisions are those that the direct path knows. The oldest clients name none.
var directRevisions = []string{sessionlessRevision, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", ""}

// serveDirectly answers a request, or returns false and leaves it to be read again.
func (h *handler) serveDirectly(x *exchange) bool {
	if !x.hasOrdinaryHeaders() {
		return false
	}
	body, ok := x.readBody()
	if ok && h.answer(x, body) {
		return true
	}
	x.r = x.r.WithContext(x.r.Context()) // a copy, since the request is the server's
	x.r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), x.unread))
	return false
}

func (x *exchange) hasOrdinaryHeaders() bool {
	header := x.r.Header
	if x.r.Method != http.MethodPost || !x.takesJSON || header["Last-Event-Id"] != nil {
		return false
	}
	return isJSON(header.Get("Content-Type")) && slices.Contains(directRevisions, x.revision)
}

func isJSON(contentType string) bool {
	if contentType == jsonType {
		return true
	}
	mediaType, _, err := mime.ParseMediaType(contentType)
	return err == nil && mediaType == jsonType
}

// readBody returns what it could read of the body, and whether that is all. If it is not,
// reading x.unread gives the error again.
func (x *exchange) readBody() ([]byte, bool) {
	// A stated length is only a claim, so no more than this is set aside for it.
	const mostInAdvance = 256 << 10
	x.unread = http.MaxBytesReader(x.w, x.r.Body, mcp.DefaultMaxRequestBodyBytes)
	body := bytes.NewBuffer(make([]byte, 0, min(max(x.r.ContentLength, 0), mostInAdvance)+bytes.MinRead))
	_, err := body.ReadFrom(x.unread)
	return body.Bytes(), err == nil
}

func (h *handler) answer(x *exchange, body []byte) bool {
	req, ok := envelope.Read(body)
	if !ok {
		return h.questions.takeAnswer(x, body)
	}
	capabilities, ok := x.checkRevision(req)
	progressToken := req.Meta.Get("progressToken")
	// WithCallKeys is owed the SDK's own request, with its session.
	needsSDK := req.Method == envelope.Call && h.callKeys != nil
	if !ok || needsSDK || progressToken != nil && envelope.ID(progressToken) == nil {
		return false
	}

	ctx := x.toolContext()
	reply := &responder{exchange: x, id: req.ID, server: h.serverInfo, questions: &h.questions}
	if x.inSession {
		session := h.sessions.find(x)
		if session == nil {
			return false
		}
		var end func()
		ctx, end, ok = session.start(ctx, req.ID)
		if !ok {
			reply.refuse(&jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("duplicate in-flight request ID %v", req.ID)})
			return true
		}
		defer end()
		capabilities = session.capabilities
	} else if x.isFromMarkedClient() {
		capabilities = opensLinks
	}

	if req.Method == envelope.List {
		h.listDirectly(ctx, req, reply)
	} else {
		h.callDirectly(ctx, req, capabilities, reply)
	}
	return true
}

// checkRevision reports whether a request says all that its revision asks for, and says the
// same in its headers. From 2026-07-28, that includes what the client can do.
func (x *exchange) checkRevision(req envelope.Request) (capabilities *mcp.ClientCapabilities, ok bool) {
	stated := req.Meta.Get(mcp.MetaKeyProtocolVersion)
	if x.revision != sessionlessRevision {
		return nil, stated == nil
	}
	header := x.r.Header
	if stated.Str() != x.revision || header.Get("Mcp-Method") != req.Method {
		return nil, false
	}
	if req.Method == envelope.Call && header.Get("Mcp-Name") != req.Name {
		return nil, false
	}
	if info := req.Meta.Get(mcp.MetaKeyClientInfo); info != nil && !decodeObject(info, new(mcp.Implementation)) {
		return nil, false
	}
	capabilities = new(mcp.ClientCapabilities)
	return capabilities, decodeObject(req.Meta.Get(mcp.MetaKeyClientCapabilities), capabilities)
}

func decodeObject[T any](v *jsontree.Value, into *T) bool {
	return v.Is(jsontree.Object) && json.Unmarshal(v.Append(nil), into) == nil
}

func (h *handler) callDirectly(ctx context.Context, req envelope.Request, capabilities *mcp.ClientCapabilities, reply *responder) {
	in := incoming{
		call: helve.Call{
			Name:           req.Name,
			Arguments:      req.Arguments,
			Conversation:   req.Meta.Get(conversationKey).Str(),
			IdempotencyKey: req.Meta.Get(idempotencyKey).Str(),
		},
		isSessionless: reply.revision == sessionlessRevision,
		wire:          reply.r.Context(),
		peer:          reply,
	}
	if reply.takesEvents {
		in.progressToken = envelope.ID(req.Meta.Get("progressToken"))
	}
	if reply.takesEvents || in.isSessionless {
		in.capabilities = func() *mcp.ClientCapabilities { return capabilities }
	}
	ctx = traceparent.With(ctx, req.Meta.Get(traceparent.MetaKey).Str())
	result, err := h.run(ctx, &in)
	if err != nil {
		reply.refuse(err)
		return
	}
	reply.sendResult(result)
}

func (h *handler) listDirectly(ctx context.Context, req envelope.Request, reply *responder) {
	entries, next, err := pageOf(h.entries(ctx, listing{}), req.Cursor, mcp.DefaultPageSize)
	if err != nil {
		reply.refuse(err)
		return
	}
	reply.sendList(entries, next)
}
