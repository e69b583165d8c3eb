package gateway

import (
	"errors"
	"net/http"

	"github.com/helve/helve/internal/access"
)

// namedPerson returns whom the parameter user names, in the caller's tenant.
func (g *Gateway) namedPerson(r *http.Request) access.Person {
	return g.authenticator.Colleague(access.From(r.Context()), r.URL.Query().Get("user"))
}

func (g *Gateway) listSessions(w http.ResponseWriter, r *http.Request) {
	sessions, err := g.authenticator.Sessions(r.Context(), g.namedPerson(r))
	g.respond(w, r, page("sessions", sessions, 0), err)
}

func (g *Gateway) endSessions(w http.ResponseWriter, r *http.Request) {
	ended, err := g.authenticator.EndSessions(r.Context(), g.namedPerson(r), access.From(r.Context()).Principal())
	if errors.Is(err, access.ErrNoUser) {
		fail(w, http.StatusBadRequest, err.Error())
		return
	}
	g.respond(w, r, map[string]int{"ended": ended}, err)
}
