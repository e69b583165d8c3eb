package console

import (
	"net/http"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/policy"
)

// health is what an admin is told on every page. It is the zero one for anyone else.
type health struct{ hosted.Status }

// Down returns the sources that are.
func (h health) Down() []hosted.Source {
	return slices.DeleteFunc(slices.Clone(h.Sources), func(s hosted.Source) bool { return s.State != hosted.Down })
}

func (c *console) healthFor(caller access.Caller) health {
	if !caller.Audits() || c.Status == nil {
		return health{}
	}
	return health{c.Status()}
}

// status shows what is in force: the sources, the rules and the tools that no one is offered.
func (c *console) status(w http.ResponseWriter, r *http.Request) error {
	if !access.From(r.Context()).Audits() {
		return refusal{http.StatusForbidden, "The status is for an admin whose token is not limited to some tools."}
	}
	governed := ledger.Of(c.Governor)
	c.render(w, r, http.StatusOK, page{Name: "status", Section: "status", Title: "Status", Data: struct {
		Rules     []policy.Match
		Forbidden []helve.Definition
	}{governed.Policy().All(), governed.Forbidden()}})
	return nil
}
