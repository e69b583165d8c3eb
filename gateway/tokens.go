package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/access"
)

// Role is what a token may do.
type Role string

// The roles.
const (
	RoleAgent    = Role(access.Agent)    // lists and calls tools for its user, and decides nothing
	RoleUser     = Role(access.User)     // also decides and undoes their own operations
	RoleApprover = Role(access.Approver) // decides and undoes anyone's
	RoleAdmin    = Role(access.Admin)    // also reads the audit log
	RoleMonitor  = Role(access.Monitor)  // reads metrics, and nothing else
)

// Token describes a token to create. The helve command lists and revokes tokens.
type Token struct {
	// User is the person. Two tokens with the same user count as one person.
	User  string
	Role  Role
	Label string
	// Selector limits the tools that it reaches, and so the operations.
	Selector string
	// ExpiresAt is zero for never.
	ExpiresAt time.Time
	// Profile, if set, says more about the user.
	Profile *Profile
}

// Profile is what rules and tools know of a token's user, besides their id and role.
type Profile struct {
	// Groups join the principal's roles. One that is named like a [Role] is left out.
	Groups []string
	// Attributes become the principal's. The name "via" is taken.
	Attributes map[string]string
}

// CreateToken returns the secret of a new token. Only its hash is stored.
func (g *Gateway) CreateToken(ctx context.Context, t Token) (secret string, err error) {
	token := access.Token{User: t.User, Role: access.Role(t.Role), Label: t.Label, Selector: t.Selector, ExpiresAt: t.ExpiresAt}
	if t.Profile != nil {
		token.Groups = t.Profile.Groups
		token.Attributes = t.Profile.Attributes
	}
	_, secret, err = g.authenticator.Create(ctx, token, helve.Principal{})
	return secret, err
}

// Welcome makes an admin if there has never been one, with an agent, and then writes
// how to sign in and how to connect an MCP client. What it writes is secret.
func (g *Gateway) Welcome(ctx context.Context, w io.Writer) error {
	admin, err := g.authenticator.CreateFirstAdmin(ctx)
	if err != nil || admin == "" {
		return err
	}
	agent, err := g.CreateToken(ctx, Token{User: "admin", Role: RoleAgent, Label: "first run"})
	if err != nil {
		agent = "(helve token create --user admin --role agent)" // the admin's token must still be shown
	}
	_, printErr := fmt.Fprintf(w, `This is the first run. These two tokens are shown only now.

Sign in at %[1]s/ with the admin's token, which no agent may have:

  %[2]s

Connect an MCP client with an agent's token, which can approve nothing:

  {"mcpServers": {"helve": {"type": "http", "url": "%[1]s/mcp", "headers": {"Authorization": "Bearer %[3]s"}}}}

`, g.url, admin, agent)
	return errors.Join(err, printErr)
}
