package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

func (a *cli) tokenCommand() *cobra.Command {
	var token access.Token
	var life time.Duration
	var attributes []string
	create := &cobra.Command{
		Use: "create --user ID --role ROLE", Short: "Create a token and print it, once", Args: cobra.NoArgs,
		Example: "  helve token create --user u17 --role agent --select category=crm --expires 720h",
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			if cmd.Flags().Changed("expires") {
				if life <= 0 {
					return errors.New("--expires must be positive")
				}
				token.ExpiresAt = time.Now().Add(life)
			}
			var err error
			token.Attributes, err = parseAttributes(attributes)
			if err != nil {
				return err
			}
			_, secret, err := access.Tokens{Governor: gov}.Create(cmd.Context(), token, a.operator())
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), secret)
			}
			return err
		}),
	}
	flags := create.Flags()
	flags.StringVar(&token.User, "user", "", "the `ID` of the person it is for")
	flags.StringVar((*string)(&token.Role), "role", "", "agent, user, approver, admin or monitor")
	flags.StringVar(&token.Label, "label", "", "a note to tell it from others")
	flags.StringVar(&token.Selector, "select", "", "limit it to the tools that a `selector` picks")
	flags.StringArrayVar(&token.Groups, "group", nil, "the `NAME` of a group that the person is in; repeatable")
	flags.StringArrayVar(&attributes, "attribute", nil, "an attribute of the person, as `KEY=VALUE`; repeatable")
	flags.DurationVar(&life, "expires", 0, "how long it lasts (default for ever)")
	_ = create.MarkFlagRequired("user")
	_ = create.MarkFlagRequired("role")
	roles := []string{"agent", "user", "approver", "admin", "monitor"}
	_ = create.RegisterFlagCompletionFunc("role", cobra.FixedCompletions(roles, cobra.ShellCompDirectiveNoFileComp))

	list := &cobra.Command{
		Use: "list", Short: "List the tokens", Args: cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			tokens, err := access.Tokens{Governor: gov}.List(cmd.Context())
			if err != nil {
				return err
			}
			rows := [][]string{{"ID", "USER", "ROLE", "EXPIRES", "REVOKED", "SELECTOR", "LABEL", "GROUPS", "ATTRIBUTES"}}
			for _, t := range tokens {
				rows = append(rows, []string{t.ID, t.User, string(t.Role), when(t.ExpiresAt), when(t.RevokedAt), cmp.Or(t.Selector, "-"), t.Label, strings.Join(t.Groups, ","), formatAttributes(t.Attributes)})
			}
			return printTable(cmd.OutOrStdout(), rows)
		}),
	}
	revoke := &cobra.Command{
		Use: "revoke ID", Short: "Revoke a token, and cancel its operations that have not started", Args: cobra.ExactArgs(1),
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, args []string) error {
			return access.Tokens{Governor: gov}.Revoke(cmd.Context(), args[0], a.operator())
		}),
	}
	return group("token", "Create, list and revoke the gateway's tokens", create, list, revoke)
}

func parseAttributes(pairs []string) (map[string]string, error) {
	attributes := map[string]string{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("--attribute takes KEY=VALUE, not %q", pair)
		}
		if _, twice := attributes[key]; twice {
			return nil, fmt.Errorf("the attribute %q is given twice", key)
		}
		attributes[key] = value
	}
	return attributes, nil
}

func formatAttributes(attributes map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		pairs = append(pairs, key+"="+attributes[key])
	}
	return strings.Join(pairs, ",")
}

func when(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Format(time.RFC3339)
}
