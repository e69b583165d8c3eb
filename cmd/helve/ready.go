package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/helve/helve/internal/document"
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
			address, err := readyAddress(args[0])
			if err != nil {
				return err
			}
			if err := askReady(cmd.Context(), address); err != nil {
				return fmt.Errorf("the gateway is not ready: %w", err)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "The gateway is ready.")
			return err
		},
	}
}

// readyAddress returns the URL of a gateway's /readyz. Its error does not quote the URL,
// which may hold a password.
func readyAddress(gatewayURL string) (string, error) {
	u, err := url.Parse(gatewayURL)
	// After a ? or a #, /readyz would be no part of the path, and another page would answer.
	if err != nil || u.Host == "" || !document.IsURL(gatewayURL) || strings.ContainsAny(gatewayURL, "?#") {
		return "", errors.New("give the gateway's URL with no query or fragment, as in http://127.0.0.1:8484")
	}
	base := strings.TrimSuffix(gatewayURL, "/")
	return strings.TrimSuffix(base, "/readyz") + "/readyz", nil
}

func askReady(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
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
