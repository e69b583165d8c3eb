package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

func (a *cli) keysCommand() *cobra.Command {
	rotate := &cobra.Command{
		Use:   "rotate",
		Short: "Put the database under a new key",
		Long: `Put the database under the configuration's key, and seal everything in it anew.

First set "key: NEW" and "previous_keys: [OLD]" for every gateway that uses the database.
Afterwards NEW alone opens it, and previous_keys can go. If this is interrupted, run it again.`,
		Args: cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			if err := gov.RotateKey(cmd.Context(), a.operator()); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "The key is rotated. Previous keys no longer open the database; backups made earlier still need them.")
			return err
		}),
	}
	return group("keys", "Rotate the database's key", a.userFlag(rotate))
}

// keySource says where a configuration has its keys.
func (a *cli) keySource(c *config.Config) (source keyring.Source) {
	database := a.databaseOf(c)
	switch {
	case c.Key != "":
		source.Key = []byte(c.Key)
	case c.KeyFile != "" || store.IsPostgres(database):
		source.File = c.Path(cmp.Or(c.KeyFile, "helve.key"))
	default:
		source.File = database + ".key"
	}
	for _, key := range c.PreviousKeys {
		source.Previous = append(source.Previous, []byte(key))
	}
	return source
}
