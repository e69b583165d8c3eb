//go:build linux

package changes

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/gitea"
	"github.com/helve/helve/peers/internal/rig"
)

const giteaConfig = `
sources:
  - name: git
    openapi: %[1]s/swagger.v1.json
    base_url: %[1]s/api/v1
    headers: {Authorization: token %[2]s}
    infer: true
tools:
  repo_merge_pull_request: {watch: [head.sha]}
`

// repository is a new one on Gitea, which a test changes both through the gateway and behind its back.
type repository struct {
	*site
	git  *gitea.Server
	name string
}

func (r repository) path(rest string) string { return "/repos/" + gitea.User + "/" + r.name + rest }

func (r repository) do(t *testing.T, method, path, body string) *jsontree.Value {
	t.Helper()
	return r.git.Do(t, method, r.path(path), body)
}

// arguments returns those of a call in the repository, given further members.
func (r repository) arguments(more string) string {
	return fmt.Sprintf(`{"owner":%q,"repo":%q,%s}`, gitea.User, r.name, more)
}

// expectIssue checks the title and the body of the first issue.
func (r repository) expectIssue(t *testing.T, title, body string) {
	t.Helper()
	issue := r.do(t, "GET", "/issues/1", "")
	expect.Equal(t, issue.Get("title").Str(), title)
	expect.Equal(t, issue.Get("body").Str(), body)
}

func TestGitea(t *testing.T) {
	git := gitea.Start(t)
	s := newSite(t, dbtest.SQLite(t), fmt.Sprintf(giteaConfig, git.URL, git.Token), "")
	tests := []struct {
		name string
		run  func(*testing.T, repository)
	}{
		{"an edit is previewed and restored", editIsPreviewedAndRestored},
		{"drift asks again", driftAsksAgain},
		{"an undo keeps a later edit of another field", undoKeepsAnotherField},
		{"an undo refuses to overwrite a later edit", undoRefusesToOverwrite},
		{"undoing a new issue deletes no other", undoDeletesOnlyTheNewIssue},
		{"a merge stops at an unseen commit", mergeStopsAtUnseenCommit},
	}
	// With this, the id of every later issue differs from its number.
	newRepository(t, s, git)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { test.run(t, newRepository(t, s, git)) })
	}
}

// newRepository makes a repository with one issue.
func newRepository(t *testing.T, s *site, git *gitea.Server) repository {
	r := repository{s, git, "r" + rand.Text()}
	git.Do(t, "POST", "/user/repos", fmt.Sprintf(`{"name":%q,"auto_init":true}`, r.name))
	r.do(t, "POST", "/issues", `{"title":"Fix the login","body":"It fails."}`)
	return r
}

func editIsPreviewedAndRestored(t *testing.T, r repository) {
	op := r.call(t, "issue_edit_issue", r.arguments(`"index":1,"title":"Fix the logout"`))
	expect.Contains(t, op.Preview.Subject, "Edit an issue", ": Fix the login")
	expect.JSON(t, op.Preview.Changes, `[{"path":"/title","before":"Fix the login","after":"Fix the logout"}]`)
	expect.Equal(t, op.Preview.NoUndo, "")

	expectState(t, r.approve(t, op), govern.Succeeded)
	r.expectIssue(t, "Fix the logout", "It fails.")
	expectState(t, r.undo(t, op), govern.Undone)
	r.expectIssue(t, "Fix the login", "It fails.")
}

func driftAsksAgain(t *testing.T, r repository) {
	op := r.call(t, "issue_edit_issue", r.arguments(`"index":1,"title":"Ours"`))
	r.do(t, "PATCH", "/issues/1", `{"title":"Theirs"}`)
	op = r.approve(t, op)
	expectState(t, op, govern.Pending)
	expect.Equal(t, len(op.Approvals), 0)
	expect.JSON(t, op.Preview.Changes, `[{"path":"/title","before":"Theirs","after":"Ours"}]`)
	r.expectIssue(t, "Theirs", "It fails.")

	expectState(t, r.approve(t, op), govern.Succeeded)
	expectState(t, r.undo(t, op), govern.Undone)
	r.expectIssue(t, "Theirs", "It fails.")
}

func undoKeepsAnotherField(t *testing.T, r repository) {
	op := r.run(t, "issue_edit_issue", r.arguments(`"index":1,"title":"Ours"`))
	r.do(t, "PATCH", "/issues/1", `{"body":"Their words."}`)
	expectState(t, r.undo(t, op), govern.Undone)
	r.expectIssue(t, "Fix the login", "Their words.")
}

func undoRefusesToOverwrite(t *testing.T, r repository) {
	op := r.run(t, "issue_edit_issue", r.arguments(`"index":1,"title":"Ours"`))
	r.do(t, "PATCH", "/issues/1", `{"title":"Theirs"}`)
	op = r.undo(t, op)
	expectState(t, op, govern.UndoFailed)
	expect.Contains(t, op.Reason, `"Ours"`, `"Theirs"`)
	r.expectIssue(t, "Theirs", "It fails.")

	expectState(t, r.decide(t, op, "undo", `{"force":true}`), govern.Undone)
	r.expectIssue(t, "Fix the login", "It fails.")
}

func undoDeletesOnlyTheNewIssue(t *testing.T, r repository) {
	op := r.run(t, "issue_create_issue", r.arguments(`"title":"Ours"`))
	ours := r.do(t, "GET", "/issues/2", "")
	// Make issues until one has our issue's id as its number. A guess would delete that one.
	id := ours.Get("id").Text
	if id == "2" {
		t.Fatal("the new issue's id is also its number")
	}
	last := 2
	for fmt.Sprint(last) != id {
		r.do(t, "POST", "/issues", `{"title":"Theirs"}`)
		last++
	}

	expectState(t, r.undo(t, op), govern.Undone)
	for number := 1; number <= last; number++ {
		isGone := r.git.Status(t, r.path(fmt.Sprint("/issues/", number))) == http.StatusNotFound
		expect.Equal(t, isGone, number == 2)
	}
}

func mergeStopsAtUnseenCommit(t *testing.T, r repository) {
	seen := r.do(t, "POST", "/contents/exporter.txt", `{"content":"b25l","new_branch":"exporter"}`).At("commit", "sha").Str()
	r.do(t, "POST", "/pulls", `{"title":"Add the exporter","head":"exporter","base":"main"}`)
	r.awaitMergeable(t, seen)
	merge := r.arguments(`"index":2,"Do":"squash"`)
	op := r.call(t, "repo_merge_pull_request", merge)
	expect.Contains(t, op.Preview.Subject, "Merge a pull request: Add the exporter")
	expect.JSON(t, op.Preview.Watched, fmt.Sprintf(`[{"path":"/head/sha","before":%q}]`, seen))

	unseen := r.do(t, "POST", "/contents/surprise.txt", `{"content":"dHdv","branch":"exporter"}`).At("commit", "sha").Str()
	op = r.approve(t, op)
	expectState(t, op, govern.Pending)
	expect.JSON(t, op.Preview.Watched, fmt.Sprintf(`[{"path":"/head/sha","before":%q}]`, unseen))
	expect.Equal(t, r.do(t, "GET", "/pulls/2", "").Get("merged").IsTrue(), false)

	r.awaitMergeable(t, unseen)
	op = r.approve(t, op)
	// Gitea may begin another check for conflicts, and refuses a merge until that has ended.
	rig.Eventually(time.Minute, func() bool {
		if op.State != govern.Failed || !strings.Contains(expect.Text(op), "try again later") {
			return true
		}
		op = r.approve(t, r.call(t, "repo_merge_pull_request", merge))
		return false
	})
	expectState(t, op, govern.Succeeded)
	expect.Equal(t, r.do(t, "GET", "/pulls/2", "").Get("merged").IsTrue(), true)
}

// awaitMergeable waits until Gitea, which does so in the background, has taken a commit into
// the pull request and found no conflict.
func (r repository) awaitMergeable(t *testing.T, commit string) {
	t.Helper()
	isReady := rig.Eventually(time.Minute, func() bool {
		refs := r.do(t, "GET", "/git/refs/pull/2/head", "")
		return refs.At("0", "object", "sha").Str() == commit && r.do(t, "GET", "/pulls/2", "").Get("mergeable").IsTrue()
	})
	expect.Equal(t, isReady, true)
}
