package helvemcp

import (
	"context"
	"net/http"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// In a session, the SDK gives every request the context of the first. Only its
// token travels with each request, and a session is bound to that token's user. So
// the handler makes a token of its own to carry the context and name the principal.

const carriedContext = "context"

// pack returns ctx with a token that carries forTools.
func pack(ctx, forTools context.Context) context.Context {
	// Never empty, so that nobody's session is bound too.
	principal, _ := helve.PrincipalFrom(ctx)
	user := strconv.Quote(principal.ID)
	if verified := auth.TokenInfoFromContext(ctx); verified != nil {
		user += verified.UserID
	}
	token := &auth.TokenInfo{UserID: user, Extra: map[string]any{carriedContext: forTools}}

	// The SDK has no way to put a token in a context but its middleware.
	verify := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) { return token, nil }
	keep := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { ctx = r.Context() })
	request := &http.Request{Header: http.Header{"Authorization": {"Bearer -"}}}
	auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(keep).ServeHTTP(nil, request.WithContext(ctx))
	return ctx
}

// unpack returns the context that a request's token carries, ending with wire, and
// puts back the token that the host verified.
func unpack(wire context.Context, extra *mcp.RequestExtra) (context.Context, context.CancelFunc, error) {
	ctx := extra.TokenInfo.Extra[carriedContext].(context.Context)
	extra.TokenInfo = auth.TokenInfoFromContext(ctx)
	ctx, done := until(ctx, wire)
	return ctx, done, nil
}
