package helvemcp

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
)

const (
	jsonType   = "application/json"
	eventsType = "text/event-stream"
)

// readAccept says which forms of answer a client takes. One that does not say gets JSON.
func readAccept(header http.Header) (takesJSON, takesEvents bool) {
	values := header["Accept"]
	for _, value := range values {
		for entry := range strings.SplitSeq(value, ",") {
			mediaType, _, _ := strings.Cut(entry, ";")
			switch strings.ToLower(strings.TrimSpace(mediaType)) {
			case jsonType, "application/*":
				takesJSON = true
			case eventsType, "text/*":
				takesEvents = true
			case "*/*":
				return true, true
			}
		}
	}
	return takesJSON || len(values) == 0, takesEvents
}

// serveAsJSON serves a client that takes no events, which the SDK would refuse. It has the
// SDK answer with events, and sends on the responses among them.
func serveAsJSON(sdk http.Handler, w http.ResponseWriter, r *http.Request) {
	r.Header = r.Header.Clone()
	r.Header.Set("Accept", jsonType+", "+eventsType)
	var request bytes.Buffer
	r.Body = io.NopCloser(io.TeeReader(r.Body, &request))
	held := &heldEvents{w: w}
	sdk.ServeHTTP(held, r)
	if !held.isStream() {
		return
	}

	body := bytes.Join(responsesIn(held.events.Bytes()), []byte(","))
	if isBatch := bytes.HasPrefix(bytes.TrimSpace(request.Bytes()), []byte("[")); isBatch {
		body = slices.Concat([]byte("["), body, []byte("]"))
	}
	w.Header().Set("Content-Type", jsonType)
	_, _ = w.Write(body) // it fails only if the client has left
}

// heldEvents keeps back a stream of events, and passes any other response on.
type heldEvents struct {
	w      http.ResponseWriter
	events bytes.Buffer
}

func (h *heldEvents) isStream() bool { return h.w.Header().Get("Content-Type") == eventsType }

func (h *heldEvents) Header() http.Header { return h.w.Header() }

func (h *heldEvents) WriteHeader(status int) {
	if !h.isStream() {
		h.w.WriteHeader(status)
	}
}

func (h *heldEvents) Write(data []byte) (int, error) {
	if h.isStream() {
		return h.events.Write(data)
	}
	return h.w.Write(data)
}

// responsesIn leaves out the notifications of a stream, which are the messages with a method.
func responsesIn(events []byte) (responses [][]byte) {
	for line := range bytes.Lines(events) {
		data, isData := bytes.CutPrefix(line, []byte("data: "))
		var message struct{ Method string }
		if isData && json.Unmarshal(data, &message) == nil && message.Method == "" {
			responses = append(responses, bytes.TrimSpace(data))
		}
	}
	return responses
}
