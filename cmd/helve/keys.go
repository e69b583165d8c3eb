package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

func (a *cli) keysCommand() *cobra.Command {
	rotate := &cobra.Command{
		Use:   "rotate",
		Short: "Put the database under a new key",
		Long: `Put the database under the configuration's key, and seal everything in it anew.

It makes no key. First set "key: NEW" and "previous_keys: [OLD]" for every gateway that uses the database.
Afterwards NEW alone opens it, and previous_keys can go. If this is interrupted, run it again.`,
		Args: cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			c, err := a.settings(cmd)
			if err != nil {
				return err
			}
			if err := gov.RotateKey(cmd.Context(), a.operator()); err != nil {
				return err
			}
			outcome, err := rotationOutcome(cmd.Context(), ledger.Of(gov).DB, a.keySource(c).Previous)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), outcome)
			return err
		}),
	}
	return group("keys", "Rotate the database's key", a.userFlag(rotate))
}

// rotationOutcome says what a rotation has achieved. The command makes no key, so unless the
// operator has given a new one, the old key still opens the database.
func rotationOutcome(ctx context.Context, db *store.DB, previousKeys [][]byte) (string, error) {
	const sameKey = "Everything is sealed anew, but under the same key. " +
		"To change the key, give a new one, put the old one in previous_keys, and run this again."
	if len(previousKeys) == 0 {
		return sameKey, nil
	}
	for _, key := range previousKeys {
		_, err := keyring.Open(ctx, db, keyring.Source{Key: key})
		if err == nil {
			return sameKey, nil
		}
		if !errors.Is(err, keyring.ErrWrongKey) {
			return "", fmt.Errorf("everything is sealed anew, but the previous keys could not be tried: %w", err)
		}
	}
	return "The key is rotated. Previous keys no longer open the database; backups made earlier still need them.", nil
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
