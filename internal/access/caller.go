// Package access says who a request is from, and what they may see and do. The REST
// API, MCP, the console and the helve command all go through it.
package access

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/selector"
)

// Role is what a credential may do.
type Role string

// The roles.
const (
	Agent    Role = govern.RoleAgent    // lists and calls for its user, and decides nothing
	User     Role = "user"              // also decides their own operations
	Approver Role = govern.RoleApprover // decides anyone's
	Admin    Role = govern.RoleAdmin    // also reads the audit log
	Monitor  Role = "monitor"           // reads metrics, and nothing else
)

// Roles lists them all.
var Roles = []Role{Agent, User, Approver, Admin, Monitor}

// ErrUnauthenticated is the error of a credential that is not valid. Any other error
// means that it could not be checked.
var ErrUnauthenticated = errors.New("the token is not valid, has expired or was revoked")

// Caller is whom a credential stands for.
type Caller struct {
	ID   string
	Role Role
	// Via names the credential.
	Via string
	// Groups are those that their token or an identity provider names.
	Groups []string
	// Attributes are what else is known of them, such as their tenant.
	Attributes map[string]string
	// Tenant is the attribute that the governor keeps tenants apart by, if it does.
	Tenant string
	// Selector limits the tools that they see, and so the operations.
	Selector string
}

// Principal returns the caller as tools, rules and the governor know them.
func (c Caller) Principal() helve.Principal {
	// A group that is named like a role must not grant it.
	groups := slices.DeleteFunc(slices.Clone(c.Groups), func(group string) bool { return slices.Contains(Roles, Role(group)) })
	attributes := map[string]string{}
	maps.Copy(attributes, c.Attributes)
	attributes[govern.Via] = c.Via
	return helve.Principal{ID: c.ID, Roles: append([]string{string(c.Role)}, groups...), Attributes: attributes}
}

// IsPerson reports whether the caller can decide anything, and so use the console.
func (c Caller) IsPerson() bool { return c.Role == User || c.SeesAll() }

// SeesAll reports whether the caller sees other people's operations.
func (c Caller) SeesAll() bool { return c.Role == Approver || c.Role == Admin }

// IsUnconfined reports whether the caller is kept to no tools and no tenant, and so may see
// what is about them all.
func (c Caller) IsUnconfined() bool { return c.Selector == "" && c.Tenant == "" }

// Audits reports whether the caller may read the audit log.
func (c Caller) Audits() bool { return c.Role == Admin && c.IsUnconfined() }

type callerKey struct{}

// admitted is a caller with their selector parsed, once for all the tools of a request.
type admitted struct {
	Caller
	sees func(helve.Definition) bool
}

// With returns a context whose calls are made by the caller.
func With(ctx context.Context, c Caller) context.Context {
	s, err := selector.Parse(c.Selector)
	sees := func(def helve.Definition) bool {
		return (c.IsPerson() || c.Role == Agent) && err == nil && s.MatchesEither(def.Name, def.FormerName, def.Risk.Effective().String(), def.Metadata)
	}
	return helve.WithPrincipal(context.WithValue(ctx, callerKey{}, admitted{c, sees}), c.Principal())
}

// Admit returns the context of a request that the caller has made. A response that is
// logged is told whom it is for.
func Admit(w http.ResponseWriter, r *http.Request, c Caller) context.Context {
	if logged, ok := w.(interface{ SetCaller(Caller) }); ok {
		logged.SetCaller(c)
	}
	return With(r.Context(), c)
}

// sees reports whether the context's caller may see a tool.
func sees(ctx context.Context, def helve.Definition) bool {
	a, ok := ctx.Value(callerKey{}).(admitted)
	return ok && a.sees(def)
}

// From returns the context's caller. The zero one may do nothing.
func From(ctx context.Context) Caller {
	a, _ := ctx.Value(callerKey{}).(admitted)
	return a.Caller
}
