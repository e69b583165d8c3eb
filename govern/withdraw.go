package govern

import (
	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
)

func (g *Governor) withdrawPerson(*ledger.Txn, helve.Principal, helve.Principal) error { return nil }
