package gateway

import "net/http"

// status tells an admin which sources are down, and whether the configuration on disk is the one in force.
func (g *Gateway) status(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, g.sources.CurrentStatus())
}
