//go:build linux

package browser

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/gitea"
	"github.com/helve/helve/peers/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const companyConfig = `
oidc:
  issuer: %[1]s
  audience: agents
  client_id: %[2]s
  client_secret: %[3]s
  sign_in_scopes: [profile, groups]
  user_claim: preferred_username
  roles_claim: groups
  admins: [platform]
sources:
  - name: git
    openapi: %[1]s/swagger.v1.json
    base_url: %[1]s/api/v1
    only: {tags: [issue]}
    auth:
      per_user: {authorize_url: %[1]s/login/oauth/authorize, token_url: %[1]s/login/oauth/access_token, client_id: %[4]s, client_secret: %[5]s}
rules:
  - {when: '"payments" in principal.roles', approvers: "payments:leads", not_self: true}
  - {when: '"support" in principal.roles', approvers: "support:leads", not_self: true}
`

// company is the helve command, with a Gitea as both its identity provider and its backend.
// Bea works in payments, which Lee leads. Cal works in support, which Lou leads. Lou is also
// an admin of Helve.
type company struct {
	*site
	git *gitea.Server
}

func newCompany(t *testing.T) company {
	needChromium(t)
	git := gitea.Start(t)
	for _, name := range []string{"bea", "cal", "lee", "lou"} {
		git.AddPerson(t, name)
	}
	git.AddTeam(t, "payments", "staff", "bea")
	git.AddTeam(t, "payments", "leads", "lee")
	git.AddTeam(t, "support", "staff", "cal")
	git.AddTeam(t, "support", "leads", "lou")
	git.AddTeam(t, "platform", "staff", "lou")

	cluster := rig.NewCluster(t)
	consoleID, consoleSecret := git.AddClient(t, cluster.URL+"/sign-in/callback")
	sourceID, sourceSecret := git.AddClient(t, cluster.URL+"/connections/git/callback")
	cluster.Serve(t, 1, dbtest.SQLite(t), fmt.Sprintf(companyConfig, git.URL, consoleID, consoleSecret, sourceID, sourceSecret))
	return company{site: &site{t: t, url: cluster.URL}, git: git}
}

// signInAtGitea starts a browser, opens the path, and signs in through the provider. The
// console may refuse the person at that path, and at any others that are given.
func (c company) signInAtGitea(user, path string, refusedAt ...string) person {
	c.t.Helper()
	p := c.startBrowser(append(refusedAt, path)...)
	p.open(path)
	p.click("#provider")
	p.typeInto("#user_name", user)
	p.typeInto("#password", gitea.Password)
	p.click("form[action$='/user/login'] button.primary")
	p.click("#authorize-app")
	p.sees(".who", user)
	p.until(fmt.Sprintf("location.href == %q", c.url+path))
	return p
}

// makeAgent connects an agent with a token from the Tokens page, on which the person is.
func (p person) makeAgent() *mcp.ClientSession {
	p.t.Helper()
	p.typeInto("[name=label]", "Laptop")
	p.click("[action$='/tokens'] button")
	token := p.valueOf("#secret")
	expect.Contains(p.t, p.valueOf("#snippet"), p.url+"/mcp", "Bearer "+token)
	return p.connectAgent(token)
}

// connectAccount follows the link of a call that was refused, and agrees at Gitea.
func (p person) connectAccount(refusal string) {
	p.t.Helper()
	p.open(p.pathIn(refusal))
	p.sees("#connection-git .plain", "Not connected")
	p.click("#connection-git .primary")
	p.click("#authorize-app")
	p.sees("#connection-git .good", "Connected")
}

func (p person) valueOf(selector string) string {
	p.t.Helper()
	field := fmt.Sprintf("document.querySelector(%q)", selector)
	p.until(field)
	return expect.Must(chromedp.Run(p.ctx, chromedp.Evaluate[string](field+".value")))
}

// pathIn returns the path of the link to the console that an agent was given.
func (s *site) pathIn(text string) string {
	s.t.Helper()
	expect.Contains(s.t, text, s.url)
	link := regexp.MustCompile(regexp.QuoteMeta(s.url) + `[\w/?=-]*`).FindString(text)
	return strings.TrimPrefix(link, s.url)
}

func newIssue(owner, title string) map[string]any {
	return map[string]any{"owner": owner, "repo": "diary", "title": title}
}

func firstIssue(owner string) map[string]any {
	return map[string]any{"owner": owner, "repo": "diary", "index": 1}
}

// authorOf asks Gitea itself who wrote an issue in someone's private repository.
func (c company) authorOf(owner string, number int) string {
	c.t.Helper()
	issue := c.git.Do(c.t, http.MethodGet, fmt.Sprintf("/repos/%s/diary/issues/%d", owner, number), "")
	return issue.At("user", "login").Str()
}

func TestBrowserKeepsTwoTeamsApart(t *testing.T) {
	c := newCompany(t)

	// Each person signs in, makes a token for their agent, and connects their account.
	bea := c.signInAtGitea("bea", "/tokens")
	beasAgent := bea.makeAgent()
	bea.fitsEveryScreen("tokens")
	bea.connectAccount(c.callAs(beasAgent, "issue_get_issue", firstIssue("bea")))
	bea.fitsEveryScreen("connections")
	cal := c.signInAtGitea("cal", "/tokens")
	calsAgent := cal.makeAgent()
	cal.connectAccount(c.callAs(calsAgent, "issue_get_issue", firstIssue("cal")))

	beasWrite := c.pathIn(c.callAs(beasAgent, "issue_create_issue", newIssue("bea", "Ask for a raise")))
	calsWrite := c.pathIn(c.callAs(calsAgent, "issue_create_issue", newIssue("cal", "Plan the holiday")))
	bea.open(beasWrite)
	bea.sees("button:disabled", "Not yours to approve")

	// The other team's lead sees Bea's write, being an admin, and still cannot approve it.
	lou := c.signInAtGitea("lou", beasWrite, beasWrite+"/approve")
	lou.sees(".needs", "Needs one approval from payments:leads, and not bea")
	lou.sees("button:disabled", "Not yours to approve")
	lou.fitsEveryScreen("card-of-another-group")
	lou.until(`document.querySelector("[action$=approve] button").toggleAttribute("disabled", false) == false`)
	lou.press("[action$=approve] button")
	lou.sees("main", "a member of payments:leads can approve")
	expect.Equal(t, c.git.Status(t, "/repos/bea/diary/issues/1"), http.StatusNotFound)

	// A lead who is no admin does not even see the other team's write.
	lee := c.signInAtGitea("lee", "/", calsWrite, "/?*") // the inbox still polls when the session ends
	lee.sees("#waiting", "1 waiting")
	lee.open(calsWrite)
	lee.until(`document.querySelector("h1") && !document.body.innerText.includes("Plan the holiday")`)

	// Each lead approves their own team's write, and it is made as the person who asked.
	lee.open("/")
	lee.sees(".card", "Ask for a raise")
	lee.do(chromedp.Click(chromedp.CSS(".grant summary")))
	lee.fitsEveryScreen("card-of-own-group")
	lee.press(".grant button")
	lee.sees(".outcome", "Succeeded")
	lou.open(calsWrite)
	lou.click("footer [action$=approve] button")
	lou.sees(".card .badges", "Succeeded")
	expect.Equal(t, c.authorOf("bea", 1), "bea")
	expect.Equal(t, c.authorOf("cal", 1), "cal")

	// Each agent reads its own person's private repository, and not the other's.
	expect.Contains(t, c.callAs(beasAgent, "issue_get_issue", firstIssue("bea")), "Ask for a raise")
	expect.Contains(t, c.callAs(calsAgent, "issue_get_issue", firstIssue("cal")), "Plan the holiday")
	expect.Contains(t, c.callAs(beasAgent, "issue_get_issue", firstIssue("cal")), "HTTP 404")
	expect.Contains(t, c.callAs(calsAgent, "issue_get_issue", firstIssue("bea")), "HTTP 404")

	// Lee's grant covers Bea's next write, until the admin ends Lee's sessions.
	c.callAs(beasAgent, "issue_create_issue", newIssue("bea", "Ask again"))
	expect.Equal(t, c.authorOf("bea", 2), "bea")
	lou.open("/grants")
	lou.sees(".list", "1 of 20")
	lou.fitsEveryScreen("grants")
	lou.open("/people")
	lou.fitsEveryScreen("people")
	lou.click(".list [href$='user=bea']")
	lou.sees("main", "Laptop")
	lou.fitsEveryScreen("person")
	lou.open("/people?user=lee")
	lou.click("[action$=end-sessions] button")
	lou.open("/grants")
	lou.sees("main", "No grant is in force")
	lee.open("/")
	lee.sees("h1", "Sign in")
}
