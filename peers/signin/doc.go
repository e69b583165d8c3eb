// Package signin tests signing in with real identity providers: Gitea and npm's oidc-provider.
package signin
