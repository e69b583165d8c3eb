package helve

import "context"

// Principal is whom a call is made for. The host sets it; a model never can.
type Principal struct {
	// ID identifies the person or service. A principal without one is nobody.
	ID    string   `json:"id"`
	Roles []string `json:"roles,omitempty"`
	// Attributes holds whatever else rules and tools need, such as a tenant.
	Attributes map[string]string `json:"attributes,omitempty"`
}

type principalKey struct{}

// WithPrincipal returns a context whose calls are made for p.
func WithPrincipal(ctx context.Context, p Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, p)
}

// PrincipalFrom returns the context's principal, if it has one.
func PrincipalFrom(ctx context.Context) (Principal, bool) {
	p, _ := ctx.Value(principalKey{}).(Principal)
	return p, p.ID != ""
}
