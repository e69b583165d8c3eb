package gateway

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/traceparent"
)

// ServeHTTP answers a request, and logs it.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, logged := time.Now(), &response{ResponseWriter: w}
	_, route := g.mux.Handler(r)
	ctx := traceparent.With(r.Context(), r.Header.Get(traceparent.Header))
	g.mux.ServeHTTP(logged, r.Clone(ctx))

	status := cmp.Or(logged.status, http.StatusOK)
	g.metrics.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	level := slog.LevelInfo
	if r.Method == http.MethodGet && status < http.StatusBadRequest {
		level = slog.LevelDebug // probes and the console's polling
	}
	// The route stands for the path, in which a careless client may have put a secret.
	g.config.Logger.LogAttrs(r.Context(), level, "request", slog.String("route", route), slog.Int("status", status),
		slog.String("user", logged.caller.ID), slog.String("via", logged.caller.Via), slog.String("from", r.RemoteAddr), slog.Duration("duration", time.Since(start)))
}

// response notes what a request's log line needs.
type response struct {
	http.ResponseWriter
	status int
	caller access.Caller
}

// SetCaller is for [access.Admit].
func (w *response) SetCaller(c access.Caller) { w.caller = c }

func (w *response) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// shutdownGrace is how long Serve lets requests finish.
const shutdownGrace = 20 * time.Second

// Serve serves on a listener, with time limits on slow clients, until ctx ends. Then it
// lets open requests finish, for up to 20 seconds. For TLS, give it a TLS listener.
func (g *Gateway) Serve(ctx context.Context, listener net.Listener) error {
	var handler http.Handler = g
	if prefix := g.url.Path; prefix != "" { // a proxy may or may not have taken it off
		mux := http.NewServeMux()
		mux.Handle(g.url.EscapedPath()+"/", http.StripPrefix(prefix, g))
		mux.Handle("/", g)
		handler = mux
	}
	server := newServer(handler, g.writeTimeout, g.config.Logger)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	g.Close()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	defer server.Close()
	return server.Shutdown(ctx)
}

// newServer returns a server that no slow or silent client can hold for long.
func newServer(handler http.Handler, writeTimeout time.Duration, logger *slog.Logger) *http.Server {
	return &http.Server{
		Handler:           dropStalledClients(handler, writeTimeout),
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		// In HTTP/2 a handler's deadline ends only its stream. This ends a connection that is not read.
		HTTP2: &http.HTTP2Config{WriteByteTimeout: writeTimeout},
	}
}
