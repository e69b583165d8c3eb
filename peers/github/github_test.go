package github

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-github/v93/github"

	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestEachMethodSendsItsRequest(t *testing.T) {
	const repo = `"owner":"o","repo":"r"`
	cases := []struct{ tool, arguments, request, response, result string }{
		{"issues_get", repo + `,"number":7`, "GET /repos/o/r/issues/7", `{"id":9007199254740993}`, `{"id":9007199254740993}`},
		{"issues_list_by_repo", repo + `,"opts":{"state":"closed","labels":["a","b"],"page":2,"per_page":5}`, "GET /repos/o/r/issues?labels=a%2Cb&page=2&per_page=5&state=closed", `[{"number":1}]`, `[{"number":1}]`},
		{"issues_list_comments", repo + `,"number":7,"opts":{"since":"2026-01-31T09:30:00Z"}`, "GET /repos/o/r/issues/7/comments?since=2026-01-31T09%3A30%3A00Z", `[]`, `[]`},
		{"issues_create", repo + `,"body":{"title":"T","labels":["a"]}`, `POST /repos/o/r/issues {"title":"T","labels":["a"]}`, `{"created_at":"2026-01-31T09:30:00Z"}`, `{"created_at":"2026-01-31T09:30:00Z"}`},
		{"issues_create_comment", repo + `,"number":7,"body":{"body":"Hi"}`, `POST /repos/o/r/issues/7/comments {"body":"Hi"}`, `{"id":1}`, `{"id":1}`},
		{"issues_delete_comment", repo + `,"commentID":9007199254740993`, "DELETE /repos/o/r/issues/comments/9007199254740993", ``, "Success"},
		{"issues_add_labels_to_issue", repo + `,"number":7,"body":["a"]`, `POST /repos/o/r/issues/7/labels ["a"]`, `[]`, `[]`},
		{"issues_remove_label_for_issue", repo + `,"number":7,"label":"a"`, "DELETE /repos/o/r/issues/7/labels/a", ``, "Success"},
		{"issues_lock", repo + `,"number":7,"body":{"lock_reason":"spam"}`, `PUT /repos/o/r/issues/7/lock {"lock_reason":"spam"}`, ``, "Success"},
		{"pull_requests_get", repo + `,"number":7`, "GET /repos/o/r/pulls/7", `{"merged":false}`, `{"merged":false}`},
		{"pull_requests_list", repo, "GET /repos/o/r/pulls", `[]`, `[]`},
		{"pull_requests_create", repo + `,"body":{"title":"T","head":"a","base":"b"}`, `POST /repos/o/r/pulls {"title":"T","head":"a","base":"b"}`, `{}`, `{}`},
		{"pull_requests_merge", repo + `,"number":7,"commitMessage":"M"`, `PUT /repos/o/r/pulls/7/merge {"commit_message":"M"}`, `{"merged":true}`, `{"merged":true}`},
		{"repositories_list_tags", repo + `,"opts":{"page":3}`, "GET /repos/o/r/tags?page=3", `[{"name":"v1"}]`, `[{"name":"v1"}]`},
		{"repositories_list_commits", repo + `,"opts":{"path":"a b"}`, "GET /repos/o/r/commits?path=a+b", `[]`, `[]`},
		{"repositories_delete_release", repo + `,"id":4`, "DELETE /repos/o/r/releases/4", ``, "Success"},
		{"search_issues", `"query":"is:open","opts":{"sort":"created"}`, "GET /search/issues?q=is%3Aopen&sort=created", `{"total_count":0}`, `{"total_count":0}`},
		{"users_get", `"user":"ann"`, "GET /users/ann", `{"login":"ann"}`, `{"login":"ann"}`},
		{"activity_star", repo, "PUT /user/starred/o/r", ``, "Success"},
		{"activity_is_starred", repo, "GET /user/starred/o/r", ``, "true"},
	}
	expect.Equal(t, len(cases), len(GitHub{}.HelveTools()))
	for _, c := range cases {
		t.Run(c.tool, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				got := fmt.Sprintf("%s %s %s", r.Method, r.URL, expect.Must(io.ReadAll(r.Body)))
				expect.Equal(t, strings.TrimSpace(got), c.request)
				fmt.Fprint(w, c.response)
			}))
			defer server.Close()
			client := expect.Must(github.NewClient(github.WithURLs(new(server.URL+"/"), nil)))
			reg := helvetest.Registry(t, GitHub{client}.HelveTools()...)
			expect.Equal(t, helvetest.Call[string](t, reg, c.tool, "{"+c.arguments+"}"), c.result)
		})
	}
}
