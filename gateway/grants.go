package gateway

import (
	"net/http"

	"github.com/helve/helve/internal/access"
)

// grantBody is the "grant" of an approval.
type grantBody struct {
	For  string `json:"for"`
	Uses *int   `json:"uses"`
}

// terms returns nil if no grant was asked for.
func (b *grantBody) terms() (*access.GrantTerms, error) {
	if b == nil {
		return nil, nil
	}
	return access.ParseGrantTerms(b.For, b.Uses)
}

func (g *Gateway) listGrants(w http.ResponseWriter, r *http.Request) {
	grants, err := g.authorizer.Grants(r.Context())
	g.respond(w, r, page("grants", grants, 0), err)
}

func (g *Gateway) revokeGrant(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	err := g.authorizer.RevokeGrant(r.Context(), id)
	g.respond(w, r, map[string]string{"revoked": id}, err)
}
