package auditlog

import (
	"testing"

	"github.com/helve/helve/internal/store"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestARefusalThatQuotesAUserIsErased(t *testing.T) {
	for _, detail := range []string{"tried to undo: settled by ann", "tried to undo: settled by ann: I rang them"} {
		r := store.Record{Outcome: "refused", Actor: "bob", Principal: "bob", Detail: detail}
		expect.Equal(t, without("ann", r).Detail, Erased)
		expect.Equal(t, without("an", r).Detail, detail)
	}
}
