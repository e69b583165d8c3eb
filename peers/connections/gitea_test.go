//go:build linux

package connections

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/gitea"
)

const giteaConfig = `
sources:
  - name: git
    openapi: %[1]s/swagger.v1.json
    base_url: %[1]s/api/v1
    only: {tags: [issue]}
    infer: true
    auth:
      per_user: {authorize_url: %[1]s/login/oauth/authorize, token_url: %[2]s/login/oauth/access_token, client_id: %[3]s, client_secret: %[4]s}
  - name: sudo
    prefix: sudo_
    openapi: %[1]s/swagger.v1.json
    base_url: %[1]s/api/v1
    only: {paths: [/user]}
    headers: {Authorization: token %[5]s, Sudo: "{principal.id}"}
`

// tokenProxy stands before Gitea's token endpoint, to count refreshes and shorten lives.
type tokenProxy struct {
	url string
	// brief makes tokens expire after a second.
	brief     atomic.Bool
	refreshes atomic.Int32
	last      atomic.Pointer[jsontree.Value]
}

func newTokenProxy(t *testing.T, git *gitea.Server) *tokenProxy {
	p := new(tokenProxy)
	upstream := httputil.NewSingleHostReverseProxy(expect.Must(url.Parse(git.URL)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(string(expect.Must(httputil.DumpRequest(r, true))), "grant_type=refresh_token") {
			p.refreshes.Add(1)
			time.Sleep(200 * time.Millisecond) // so that other calls arrive meanwhile
		}
		recorded := httptest.NewRecorder()
		upstream.ServeHTTP(recorded, r)
		answer := jsontree.MustParse(recorded.Body.String())
		if recorded.Code == http.StatusOK {
			if p.brief.Load() {
				answer.Set("expires_in", jsontree.MustParse("1"))
			}
			p.last.Store(answer)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(recorded.Code)
		_, _ = w.Write(answer.Append(nil))
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

// connect follows a link, signs in to Gitea and agrees if it asks, and returns the callback's URL.
func (p *person) connect(t *testing.T, link string) (callback string) {
	t.Helper()
	leaving := p.submit(t, p.open(link), "/git/connect", nil)
	at := p.open(leaving.find(t, `id="provider"[^>]* href="([^"]+)"`))
	if at.response.Request.URL.Path == "/user/login" {
		at = p.submit(t, at, "/user/login", url.Values{"user_name": {p.name}, "password": {gitea.Password}})
	}
	if at.response.Request.URL.Path == "/login/oauth/authorize" {
		at = p.submit(t, at, "/login/oauth/grant", url.Values{"granted": {"true"}})
	}
	expect.Contains(t, at.body, `data-state="connected"`)
	return at.response.Request.Response.Request.URL.String()
}

func beasIssue(more string) string {
	return fmt.Sprintf(`{"owner":"bea","repo":"diary",%s}`, more)
}

func TestEachPersonActsAsThemselvesOnGitea(t *testing.T) {
	database := dbtest.Postgres(t)
	git := gitea.Start(t, "[oauth2]", "INVALIDATE_REFRESH_TOKENS = true")
	git.AddPerson(t, "bea")
	git.AddPerson(t, "cal")
	tokens := newTokenProxy(t, git)
	s := newSite(t)
	id, secret := git.AddClient(t, s.URL+"/connections/git/callback")
	s.Serve(t, 2, database, fmt.Sprintf(giteaConfig, git.URL, tokens.url, id, secret, git.Token))
	bea, cal, lead := s.signIn(t, "bea", "user"), s.signIn(t, "cal", "user"), s.signIn(t, "lead", "approver")
	first := beasIssue(`"index":1`)
	title := func() string { return git.Do(t, http.MethodGet, "/repos/bea/diary/issues/1", "").Get("title").Str() }

	t.Run("a header names the person", func(t *testing.T) {
		expect.Contains(t, bea.call("sudo_user_get_current", "{}").body, `"login":"bea"`)
		expect.Contains(t, cal.call("sudo_user_get_current", "{}").body, `"login":"cal"`)
	})
	t.Run("the link and the callback are one person's", func(t *testing.T) {
		link := bea.call("issue_create_issue", beasIssue(`"title":"One"`)).link(t)
		expect.Lacks(t, s.request(lead.token, http.MethodGet, "/v1/operations", "").body, "op_")
		expect.Contains(t, cal.open(link).body, "made for someone else")
		callback := bea.connect(t, link)
		expect.Equal(t, bea.open(callback).status, http.StatusBadRequest)
		expect.Equal(t, cal.open(callback).status, http.StatusBadRequest)
		cal.connect(t, cal.call("issue_get_issue", first).link(t))
	})
	t.Run("a write, its before and its undo run as the requester", func(t *testing.T) {
		created := bea.call("issue_create_issue", beasIssue(`"title":"One"`)).operation(t)
		expect.Equal(t, lead.decide(t, created, "approve").State, govern.Succeeded)
		expect.Contains(t, bea.call("issue_get_issue", first).body, `"login":"bea"`)
		expect.Contains(t, cal.call("issue_get_issue", first).body, "HTTP 404")

		edited := bea.call("issue_edit_issue", beasIssue(`"index":1,"title":"Two"`)).operation(t)
		expect.Equal(t, lead.decide(t, edited, "approve").State, govern.Succeeded)
		expect.Equal(t, title(), "Two")
		expect.Equal(t, lead.decide(t, edited, "undo").State, govern.Undone)
		expect.Equal(t, title(), "One")
	})
	t.Run("two replicas refresh once", func(t *testing.T) {
		tokens.brief.Store(true)
		bea.connect(t, s.URL+"/connections")
		tokens.brief.Store(false)
		time.Sleep(time.Second)
		var crowd sync.WaitGroup
		answers := make([]page, 12)
		for i := range answers {
			crowd.Go(func() { answers[i] = bea.call("issue_get_issue", first) })
		}
		crowd.Wait()
		for _, answer := range answers {
			expect.Contains(t, answer.body, `"title":"One"`)
		}
		expect.Equal(t, tokens.refreshes.Load(), 1)
	})
	t.Run("a refused refresh fails the write", func(t *testing.T) {
		edited := bea.call("issue_edit_issue", beasIssue(`"index":1,"title":"Three"`)).operation(t)
		tokens.brief.Store(true)
		bea.connect(t, s.URL+"/connections")
		tokens.brief.Store(false)
		form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {tokens.last.Load().Get("refresh_token").Str()}, "client_id": {id}, "client_secret": {secret}}
		usedUp := read(http.PostForm(git.URL+"/login/oauth/access_token", form))
		expect.Equal(t, usedUp.status, http.StatusOK)
		time.Sleep(time.Second)

		op := lead.decide(t, edited, "approve")
		expect.Equal(t, op.State, govern.Failed)
		expect.Contains(t, expect.Text(op), "must connect again", "/connections/git?for=")
		expect.Equal(t, title(), "One")
		bea.connect(t, bea.call("issue_get_issue", first).link(t))
	})
	t.Run("the command runs an approved call as the requester", func(t *testing.T) {
		edited := bea.call("issue_edit_issue", beasIssue(`"index":1,"title":"Four"`)).operation(t)
		for _, replica := range s.Replicas {
			replica.Kill()
		}
		_, err := s.Site.Run("operations", "approve", edited, "--user", "lead")
		expect.OK(t, err)
		expect.Equal(t, title(), "Four")
	})
	records := s.records(t)
	expect.Contains(t, records, `"connected"`, `"connection_expired"`)
	expect.Lacks(t, records, secret, "eyJhbGci") // Gitea's tokens are JWTs
}
