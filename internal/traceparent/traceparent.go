// Package traceparent carries a call's place in a trace, as the W3C header of that name
// writes it. Outlets, the governor and sources pass it on without importing OpenTelemetry.
package traceparent

import (
	"context"
	"regexp"
	"strings"
)

const (
	// Header is its name in HTTP.
	Header = "Traceparent"
	// MetaKey is its name in the _meta of an MCP request.
	MetaKey = "traceparent"
)

// Work is what is being done for a stored call.
type Work int

// The kinds of work. A call that is still being answered has None.
const (
	None Work = iota
	Run
	Undo
)

type contextKey struct{}

type carried struct {
	parent string
	work   Work
}

// With returns a context that carries a traceparent. One that is not valid is ignored.
func With(ctx context.Context, text string) context.Context {
	parent := normalize(text)
	if parent == "" {
		return ctx
	}
	return context.WithValue(ctx, contextKey{}, carried{parent: parent})
}

// WithStored returns the context for work on a stored call. The text is the traceparent
// that the call had when it was stored, or "".
func WithStored(ctx context.Context, work Work, text string) context.Context {
	return context.WithValue(ctx, contextKey{}, carried{parent: normalize(text), work: work})
}

// From returns the traceparent to send on, or "" if there is none.
func From(ctx context.Context) string {
	c, _ := ctx.Value(contextKey{}).(carried)
	return c.parent
}

// WorkFrom returns what WithStored was given, unless With has been called since.
func WorkFrom(ctx context.Context) Work {
	c, _ := ctx.Value(contextKey{}).(carried)
	return c.work
}

// format matches a version, a trace's id, a span's id, flags, and what a later version may add.
var format = regexp.MustCompile(`^([0-9a-f]{2})-([0-9a-f]{32})-([0-9a-f]{16})-([0-9a-f]{2})(-.*)?$`)

// normalize returns a traceparent in version 00, or "" if it is not valid. It comes from a
// caller and is stored and sent to services, so only its ids and flags are kept.
func normalize(text string) string {
	if text == "" {
		return ""
	}
	parts := format.FindStringSubmatch(text)
	if parts == nil {
		return ""
	}
	version, trace, span, flags, rest := parts[1], parts[2], parts[3], parts[4], parts[5]
	if version == "ff" || version == "00" && rest != "" || isZero(trace) || isZero(span) {
		return ""
	}
	return "00-" + trace + "-" + span + "-" + flags
}

func isZero(id string) bool { return strings.Trim(id, "0") == "" }
