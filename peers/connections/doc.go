// Package connections tests each person's own credentials through real gateways: on Gitea,
// which is both the OAuth provider and the backend, and on a plugin.
package connections
