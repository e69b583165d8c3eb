package lint

import (
	"fmt"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/riskguess"
)

// misjudgedRisk says why an HTTP tool should not have the risk of its method, or returns "".
func misjudgedRisk(def helve.Definition) string {
	// The target of such a tool is its method, its URL and a hash.
	method, rest, _ := strings.Cut(def.Target, " ")
	address := rest[:max(strings.LastIndex(rest, " "), 0)]
	proposal, found := riskguess.Propose(method, address, def)
	switch {
	case found && def.Risk == helve.R1 && !proposal.Risk.IsRead():
		return fmt.Sprintf("it runs unasked as a read: %s. If it acts, give it the risk %s", proposal.Reason, proposal.Risk)
	case found && def.Risk == helve.R3 && proposal.Risk.IsRead() && !def.Undoable:
		return fmt.Sprintf("every call needs approval: %s. If it changes nothing, give it the risk %s", proposal.Reason, proposal.Risk)
	}
	return ""
}
