package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
)

func (a *cli) sessionCommand() *cobra.Command {
	var person access.Person
	list := &cobra.Command{
		Use: "list", Short: "List the console's sessions", Args: cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			if err := checkTenantFlag(cmd, gov, person.Tenant); err != nil {
				return err
			}
			sessions, err := access.Tokens{Governor: gov}.Sessions(cmd.Context(), person)
			if err != nil {
				return err
			}
			rows := [][]string{{"USER", "ROLE", "VIA", "BEGAN", "ENDS"}}
			for _, s := range sessions {
				rows = append(rows, []string{s.User, string(s.Role), s.Via, when(s.CreatedAt), when(s.ExpiresAt)})
			}
			return printTable(cmd.OutOrStdout(), rows)
		}),
	}
	end := &cobra.Command{
		Use: "end --user ID", Short: "End a person's sessions, and withdraw their approvals and grants", Args: cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			if err := checkTenantFlag(cmd, gov, person.Tenant); err != nil {
				return err
			}
			ended, err := access.Tokens{Governor: gov}.EndSessions(cmd.Context(), person, a.operator())
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "Sessions ended:", ended)
			}
			return err
		}),
	}
	for _, cmd := range []*cobra.Command{list, end} {
		cmd.Flags().StringVar(&person.ID, "user", "", "the `ID` of the person")
		cmd.Flags().StringVar(&person.Tenant, "tenant", "", "their tenant, if there are tenants")
	}
	_ = end.MarkFlagRequired("user")
	return group("session", "List and end people's console sessions", list, end)
}

// checkTenantFlag keeps a forgotten --tenant from looking as if no one were signed in.
func checkTenantFlag(cmd *cobra.Command, gov *govern.Governor, tenant string) error {
	hasTenants := ledger.Of(gov).TenantAttribute != ""
	switch {
	case hasTenants && !cmd.Flags().Changed("tenant"):
		return errors.New(`the configuration has tenants; name one with --tenant, or give --tenant "" for people who have none`)
	case !hasTenants && tenant != "":
		return errors.New("the configuration has no tenants")
	}
	return nil
}
