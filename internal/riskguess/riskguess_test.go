package riskguess

import (
	"strings"
	"testing"

	"github.com/helve/helve"
)

func TestWordsCanOutweighAMethod(t *testing.T) {
	const none = helve.Unrated
	for _, c := range []struct {
		route, name, summary string
		want                 helve.Risk
	}{
		{"GET /user/logout", "logout_user", "Logs out current logged in user session", helve.R3},
		{"GET /logout", "get_logout", "", helve.R3},
		{"GET /session/end", "end", "Sign out", helve.R3},
		{"GET /auth.revoke", "auth_revoke", "Revokes a token.", helve.R3},
		{"GET /auth.revoke", "get_auth_revoke", "", helve.R3},
		{"GET /revoke/{id}", "get_revoke_id", "", helve.R3},
		{"GET /keys/{id}", "revoke_key", "", helve.R3},
		{"GET /v1/{name=jobs/*}:cancel", "get_v1_name", "", helve.R3},
		{"GET /jobs/{id}/go", "go", "Run a job", helve.R3},
		{"GET /jobs/{id}/run", "run_job", "", helve.R3},
		{"GET /pods/{name}/exec", "connect_get_pod_exec", "connect GET requests to exec of Pod", helve.R4},
		{"GET /items/{id}/archive", "archive_item", "Archive an item", helve.R3},
		{"GET /mail/{id}/seen", "seen", "Marks the message as read", helve.R3},
		{"GET /repos/{id}/archive", "archive_entries", "Archive entries", none},
		{"GET /jobs/{id}/run", "get_run", "Run details", none},
		{"GET /runs", "runs", "Runs of a job", none},
		{"GET /logout", "get_logout", "Get the logout URL", none},
		{"GET /delete-status", "deletion", "", none},
		{"GET /updates", "list_updates", "Updates", none},

		{"POST /books/list", "get_books", "List books", helve.R1},
		{"POST /index/_search", "post_index_search", "", helve.R1},
		{"POST /q", "search_issues", "", helve.R1},
		{"POST /q", "issue_search", "Searches for issues", helve.R1},
		{"POST /search", "add", "Save a search", none},
		{"POST /lists", "post_lists", "", none},
		{"POST /users", "get_or_create_user", "Get or create a user", none},
		{"POST /token", "get_token", "Get an access token", none},
		{"POST /graphql", "query", "Query the graph", none},
		{"DELETE /search", "search", "Search", none},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		got, found := Propose(method, path, helve.Definition{Name: c.name, Description: c.summary})
		if got.Risk != c.want || found != (got.Reason != "") {
			t.Errorf("%s, %s, %q: got %v, want %s", c.route, c.name, c.summary, got, c.want)
		}
	}
}
