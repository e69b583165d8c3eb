//go:build linux

package connections

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// site is the gateways that people use.
type site struct{ *rig.Cluster }

func newSite(t *testing.T) *site { return &site{rig.NewCluster(t)} }

// records returns the audit log and the replicas' logs.
func (s *site) records(t *testing.T) string {
	text, err := s.Site.Run("audit", "export")
	expect.OK(t, err)
	for _, replica := range s.Replicas {
		text += replica.Log()
	}
	return text
}

// person is someone who is signed in to the console, and has an agent.
type person struct {
	site               *site
	name, token, agent string
	web                *http.Client
}

func (s *site) signIn(t *testing.T, name, role string) *person {
	p := &person{site: s, name: name, token: s.Site.Token(name, role), agent: s.Site.Token(name, "agent")}
	p.web = &http.Client{Jar: expect.Must(cookiejar.New(nil)), Timeout: time.Minute}
	expect.Equal(t, read(p.web.PostForm(s.URL+"/sign-in", url.Values{"token": {p.token}})).status, http.StatusOK)
	return p
}

// page is an answer, after any redirects.
type page struct {
	status int
	body   string
	// response has been read and closed.
	response *http.Response
}

func read(response *http.Response, err error) page {
	if err != nil {
		return page{body: err.Error()}
	}
	defer response.Body.Close()
	return page{response.StatusCode, string(expect.Must(io.ReadAll(response.Body))), response}
}

func (p page) find(t *testing.T, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.body)
	if match == nil {
		t.Fatalf("nothing matches %s in this answer with status %d:\n%s", pattern, p.status, p.body)
	}
	return html.UnescapeString(match[1])
}

func (p *person) open(address string) page { return read(p.web.Get(address)) }

// submit sends the form of a page that has an action, with its hidden fields and any more.
func (p *person) submit(t *testing.T, on page, action string, fields url.Values) page {
	t.Helper()
	form := page{body: on.find(t, `(?s)(<form[^>]*action="[^"]*`+action+`".*?</form>)`)}
	values := url.Values{}
	for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(form.body, -1) {
		values.Set(field[1], html.UnescapeString(field[2]))
	}
	for name := range fields {
		values[name] = fields[name]
	}
	target := expect.Must(on.response.Request.URL.Parse(form.find(t, `action="([^"]*)"`)))
	return read(p.web.PostForm(target.String(), values))
}

func (s *site) request(token, method, path, body string) page {
	r := expect.Must(http.NewRequest(method, s.URL+path, strings.NewReader(body)))
	r.Header.Set("Authorization", "Bearer "+token)
	r.Header.Set("Content-Type", "application/json")
	return read(http.DefaultClient.Do(r))
}

// call makes a call as the person's agent.
func (p *person) call(tool, arguments string) page {
	return p.site.request(p.agent, http.MethodPost, "/v1/tools/"+tool+"/call", arguments)
}

// link returns the link with which a call was refused.
func (p page) link(t *testing.T) string {
	t.Helper()
	return p.find(t, `open (http\S+) `)
}

// operation returns the id of the operation that a call became.
func (p page) operation(t *testing.T) string {
	t.Helper()
	return p.find(t, `"(op_\w+)"`)
}

// decide approves or undoes an operation, and returns what became of it.
func (p *person) decide(t *testing.T, id, verb string) govern.Operation {
	t.Helper()
	answer := p.site.request(p.token, http.MethodPost, "/v1/operations/"+id+"/"+verb, "")
	if answer.status != http.StatusOK {
		t.Fatalf("%s: status %d: %s", verb, answer.status, answer.body)
	}
	return p.settled(t, id)
}

func (p *person) settled(t *testing.T, id string) (op govern.Operation) {
	t.Helper()
	rig.Eventually(30*time.Second, func() bool {
		op = govern.Operation{}
		expect.OK(t, json.Unmarshal([]byte(p.site.request(p.token, http.MethodGet, "/v1/operations/"+id, "").body), &op))
		return !slices.Contains([]govern.State{govern.Approved, govern.Running, govern.Undoing}, op.State)
	})
	return op
}
