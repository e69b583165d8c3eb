package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/store"
)

func (a *cli) databaseOf(c *config.Config) string {
	return cmp.Or(a.database, c.Path(cmp.Or(c.Database, "helve.db")))
}

// isGoverned reports whether there is a database to use, or a rule that needs one.
func (a *cli) isGoverned(c *config.Config) bool {
	_, err := os.Stat(a.databaseOf(c))
	return a.database != "" || c.Database != "" || len(c.Rules) > 0 || err == nil
}

func (a *cli) governor(cmd *cobra.Command, c *config.Config, more ...govern.Option) (*govern.Governor, error) {
	database := a.databaseOf(c)
	approval := c.Approval
	keys := a.keySource(c)
	options := []govern.Option{
		govern.WithKey(keys.Key),
		govern.WithKeyFile(keys.File),
		govern.WithPreviousKeys(keys.Previous...),
		govern.WithRules(c.Rules...),
		govern.WithTenant(c.Tenant),
		govern.WithWait(approval.Wait),
		govern.WithRetention(c.Retention),
	}
	if c.URL != "" {
		options = append(options, gateway.Links(c.URL))
	}
	if approval.Expiry != 0 {
		options = append(options, govern.WithExpiry(approval.Expiry))
	}
	if approval.Lease != 0 {
		options = append(options, govern.WithLease(approval.Lease))
	}
	if approval.MaxPending != 0 {
		options = append(options, govern.WithMaxPending(approval.MaxPending))
	}
	for _, w := range approval.Webhooks {
		options = append(options, govern.WithWebhooks(w.ForGovernor()))
	}
	gov, err := govern.Open(cmd.Context(), database, append(options, more...)...)
	if err != nil && c.FromVariable("/key_file") && strings.Contains(err.Error(), keys.File) {
		// The variable may hold the key itself, in place of its file's name.
		return nil, c.Errorf("/key_file", "%v", err)
	}
	return gov, err
}

// settings reads the configuration without its sources, whose credentials an operator's
// shell need not have. Only "token create" may make a new database. For other commands
// a wrong path is an error, or "audit verify" would pass on a new, empty log.
func (a *cli) settings(cmd *cobra.Command) (*config.Config, error) {
	c, err := a.config("sources", "tools", "search")
	if err != nil || store.IsPostgres(a.databaseOf(c)) {
		return c, err
	}
	if _, err := os.Stat(a.databaseOf(c)); err != nil && cmd.Name() == "create" {
		warn(cmd, "making a new database at "+a.databaseOf(c))
	} else if err != nil {
		return nil, fmt.Errorf("there is no database at %s; name it with --config or --database", a.databaseOf(c))
	}
	return c, nil
}

// withGovernor makes a command of a function that needs the database and no tools.
func (a *cli) withGovernor(run func(*cobra.Command, *govern.Governor, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c, err := a.settings(cmd)
		if err != nil {
			return err
		}
		gov, err := a.governor(cmd, c, govern.WithWorkers(0))
		if err != nil {
			return err
		}
		defer gov.Close()
		return run(cmd, gov, args)
	}
}

// operator is whoever can open the configuration and the database, and is trusted for that.
func (a *cli) operator() helve.Principal {
	return helve.Principal{ID: a.principal().ID, Roles: []string{govern.RoleAdmin}, Attributes: map[string]string{govern.Via: "cli"}}
}

// decider is the operator as they decide an operation: in its tenant, and as a member of the
// groups that they have named.
func (a *cli) decider(op govern.Operation) helve.Principal {
	by := access.Caller{ID: a.principal().ID, Role: access.Admin, Via: "cli", Groups: a.groups, Attributes: op.Principal.Attributes}
	return by.Principal()
}

// group makes a command that only holds others, and fails if none of them is named.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return fmt.Errorf("name a command; see %s --help", cmd.CommandPath())
	}}
	cmd.AddCommand(commands...)
	return cmd
}
