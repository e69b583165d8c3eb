package govern

import (
	"cmp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

func (g *Governor) tenantOf(p helve.Principal) string { return ledger.TenantOf(p, g.tenantAttribute) }

// placeInTenant gives an operation the tenant of its principal. A governor that has no
// tenants leaves an operation in the one that it was made in.
func (g *Governor) placeInTenant(op *operation) {
	op.TenantAttribute = cmp.Or(g.tenantAttribute, op.TenantAttribute)
	op.tenantAttribute = op.TenantAttribute
	op.Tenant = ledger.TenantOf(op.Principal, op.tenantAttribute)
}

// inTenant returns what makes a digest, with the tenant if there is one.
func inTenant(tenant string, parts ...string) []string {
	if tenant == "" {
		return parts
	}
	return append(parts, tenant)
}

// listUnderTenants puts the open operations that were stored before there were tenants into
// the lists of theirs.
func (g *Governor) listUnderTenants() error {
	if g.tenantAttribute == "" {
		return nil
	}
	return g.eachPage(g.life, store.OperationFilter{States: stateNames(openStates)}, func(page []*operation) error {
		for _, op := range page {
			if op.row.Tenant == store.Clean(op.Tenant) {
				continue
			}
			_, err := g.update(g.life, op.ID, nil, func(t *txn, op *operation) error {
				t.touch(op)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
