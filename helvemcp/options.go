package helvemcp

import (
	"context"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// Option configures how a toolset is served.
type Option func(*settings)

type settings struct {
	lifetime       context.Context
	principal      func(context.Context, mcp.RequestExtra) (helve.Principal, error)
	callKeys       func(context.Context, *mcp.CallToolRequest) (conversation, idempotencyKey string)
	implementation mcp.Implementation
	origins        []string
	stateless      bool
	confirms       bool
}

// ownVersion returns the version of this module in the running program.
func ownVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/helve/helve" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

func newSettings(lifetime context.Context, options []Option) settings {
	s := settings{lifetime: lifetime, implementation: mcp.Implementation{Name: "helve", Version: ownVersion()}}
	for _, option := range options {
		option(&s)
	}
	return s
}

// WithPrincipal says whom each request is made for, given its HTTP header and the
// token that the SDK's auth.RequireBearerToken verified, if it has them. It is
// called concurrently. An error refuses the request, and its text is neither sent
// nor logged, since it may quote a credential.
//
// Without this option, the principal is the one in the request's context.
func WithPrincipal(identify func(context.Context, mcp.RequestExtra) (helve.Principal, error)) Option {
	return func(s *settings) { s.principal = identify }
}

// WithCallKeys supplies each call's Conversation and IdempotencyKey, in place of
// the request's _meta keys "helve/conversation" and "helve/idempotencyKey". It must
// not take them from the arguments, which a model writes.
//
// Since it is given the SDK's request, [NewHandler] then has the SDK read every call,
// which is several times slower.
func WithCallKeys(keys func(context.Context, *mcp.CallToolRequest) (conversation, idempotencyKey string)) Option {
	return func(s *settings) { s.callKeys = keys }
}

// WithContext stops watching the toolset for changes when ctx ends. Requests are
// still answered. A handler also ends the streams on which clients wait for
// changes, which would hold up an HTTP server's Shutdown.
//
// Without this option, [Register] and [NewHandler] watch until the program ends.
func WithContext(ctx context.Context) Option {
	return func(s *settings) { s.lifetime = ctx }
}

// WithImplementation gives the name and version that [ServeStdio] and [NewHandler]
// tell clients.
func WithImplementation(name, version string) Option {
	return func(s *settings) { s.implementation = mcp.Implementation{Name: name, Version: version} }
}

// WithOrigins makes [NewHandler] trust origins such as "https://tools.example.com":
// it accepts requests from their pages, and requests for their hosts that reach it
// on loopback, as they do behind a local proxy.
func WithOrigins(origins ...string) Option {
	return func(s *settings) { s.origins = append(s.origins, origins...) }
}

// WithoutSessions makes [NewHandler] keep nothing between requests, so that any
// replica can answer any of them. Clients older than 2026-07-28 are then not told
// of changes to the list, and can cancel a call only by disconnecting.
func WithoutSessions() Option {
	return func(s *settings) { s.stateless = true }
}

// WithConfirmation lets the person at the client approve their own R3 calls there. A client
// that can show forms is asked, with the call's preview, and its answer decides.
//
// That trusts the client, since nothing shows that a person and not the agent answered. The
// audit log marks such a decision. It needs tools whose gate is a governor, and never serves
// an R4 call, one whose rules name approvers or bar the requester, or an agent's token.
func WithConfirmation() Option {
	return func(s *settings) { s.confirms = true }
}
