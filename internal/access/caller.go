// Package access says who a request is from, and what they may see and do. The REST
// API, MCP, the console and the helve command all go through it.
package access

import (
	"context"
	"errors"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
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
	// Groups are what an identity provider says of the person, for rules and tools.
	Groups []string
	// Selector limits the tools that they see, and so the operations.
	Selector string
}

// Principal returns the caller as tools, rules and the governor know them.
func (c Caller) Principal() helve.Principal {
	// A group that is named like a role must not grant it.
	groups := slices.DeleteFunc(slices.Clone(c.Groups), func(group string) bool { return slices.Contains(Roles, Role(group)) })
	return helve.Principal{ID: c.ID, Roles: append([]string{string(c.Role)}, groups...), Attributes: map[string]string{govern.Via: c.Via}}
}

// IsPerson reports whether the caller can decide anything, and so use the console.
func (c Caller) IsPerson() bool { return c.Role == User || c.SeesAll() }

// SeesAll reports whether the caller sees other people's operations.
func (c Caller) SeesAll() bool { return c.Role == Approver || c.Role == Admin }

// Audits reports whether the caller may read the audit log, which is about all tools.
func (c Caller) Audits() bool { return c.Role == Admin && c.Selector == "" }

type callerKey struct{}

// With returns a context whose calls are made by the caller.
func With(ctx context.Context, c Caller) context.Context {
	return helve.WithPrincipal(context.WithValue(ctx, callerKey{}, c), c.Principal())
}

// From returns the context's caller. The zero one may do nothing.
func From(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}
