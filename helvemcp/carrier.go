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
// the handler makes a token of its own to carry the exchange and name its owner.

const carriedExchange = "exchange"

// owner names whom a request is for, so that only they can use a session that it opens.
// It is never empty, so that a session without a principal is bound too.
func (x *exchange) owner() string {
	principal, _ := helve.PrincipalFrom(x.ctx)
	owner := strconv.Quote(principal.ID)
	if verified := auth.TokenInfoFromContext(x.ctx); verified != nil {
		owner += verified.UserID
	}
	return owner
}

// pack returns the exchange's context, with a token that carries the exchange.
func pack(x *exchange) (ctx context.Context) {
	token := &auth.TokenInfo{UserID: x.owner(), Extra: map[string]any{carriedExchange: x}}

	// The SDK has no way to put a token in a context but its middleware.
	verify := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) { return token, nil }
	keep := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { ctx = r.Context() })
	request := &http.Request{Header: http.Header{"Authorization": {"Bearer -"}}}
	auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(keep).ServeHTTP(nil, request.WithContext(x.ctx))
	return ctx
}

// exchangeOf returns the exchange that a request came in, or nil if the handler did not pack one.
func exchangeOf(extra *mcp.RequestExtra) *exchange {
	if extra == nil || extra.TokenInfo == nil {
		return nil
	}
	x, _ := extra.TokenInfo.Extra[carriedExchange].(*exchange)
	return x
}

// unpack returns the context of a request's exchange, ending with wire, and puts back the
// token that the host verified.
func unpack(wire context.Context, extra *mcp.RequestExtra) (context.Context, context.CancelFunc, error) {
	ctx := exchangeOf(extra).toolContext()
	extra.TokenInfo = auth.TokenInfoFromContext(ctx)
	ctx, done := until(ctx, wire)
	return ctx, done, nil
}
