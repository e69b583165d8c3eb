package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// readyTimeout is longer than a gateway waits for its database, so that its answer is heard.
const readyTimeout = 4 * time.Second

func readyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "ready URL",
		Short:   "Succeed if the gateway at a URL is ready",
		Long:    "Ask a gateway's /readyz, and fail unless it answers 200. This is a health check for an image that has no other program.",
		Example: "  helve ready http://127.0.0.1:8484",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := askReady(cmd.Context(), args[0]); err != nil {
				return fmt.Errorf("the gateway is not ready: %w", err)
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "The gateway is ready.")
			return err
		},
	}
}

func askReady(ctx context.Context, gatewayURL string) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	address := strings.TrimSuffix(strings.TrimSuffix(gatewayURL, "/"), "/readyz") + "/readyz"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	// A redirect to a proxy's sign-in page must not count as a 200.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("/readyz answered %s", response.Status)
	}
	return nil
}
