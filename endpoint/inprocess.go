package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
)

// inProcess hands requests straight to a handler.
type inProcess struct {
	handler  http.Handler
	maxBytes int
}

func (p inProcess) RoundTrip(out *http.Request) (*http.Response, error) {
	in := out.Clone(unrouted{out.Context()})
	in.URL = &url.URL{Path: out.URL.Path, RawPath: out.URL.RawPath, RawQuery: out.URL.RawQuery}
	in.RequestURI = in.URL.RequestURI()
	in.RemoteAddr = "0.0.0.0:0" // not loopback, which some services trust
	in.Header = http.Header{}
	in.Body = cmp.Or(in.Body, io.ReadCloser(http.NoBody))
	for name, values := range out.Header {
		in.Header[http.CanonicalHeaderKey(name)] = values
	}
	w := &recorder{header: http.Header{}, room: p.maxBytes + 1}
	p.handler.ServeHTTP(w, in)
	return &http.Response{StatusCode: cmp.Or(w.status, http.StatusOK), Header: w.header, Body: io.NopCloser(&w.body), Request: out}, nil
}

// unrouted hides chi's routing state. A call that came in through a chi router
// carries it, and chi would go on routing that request in place of this one.
type unrouted struct{ context.Context }

func (c unrouted) Value(key any) any {
	if t := reflect.TypeOf(key); t != nil && t.Kind() == reflect.Pointer && strings.HasPrefix(t.Elem().PkgPath(), "github.com/go-chi/chi") {
		return nil
	}
	return c.Context.Value(key)
}

// recorder keeps the start of a response.
type recorder struct {
	header http.Header
	status int
	body   bytes.Buffer
	room   int
}

func (w *recorder) Header() http.Header { return w.header }

func (w *recorder) Flush() {}

func (w *recorder) WriteHeader(status int) {
	if w.status == 0 && status >= http.StatusOK {
		w.status = status
	}
}

func (w *recorder) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	n, _ := w.body.Write(data[:min(len(data), w.room-w.body.Len())])
	if n < len(data) {
		return n, io.ErrShortWrite
	}
	return n, nil
}
