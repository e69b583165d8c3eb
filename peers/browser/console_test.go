package gateway_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/crm/app"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// browserSite is the CRM behind a gateway, with the agent of u17 connected over MCP.
type browserSite struct {
	t     *testing.T
	url   string
	gov   *govern.Governor
	gw    *gateway.Gateway
	agent *mcp.ClientSession
}

type browserBearer string

func (b browserBearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func browserStart(t *testing.T) *browserSite {
	expect.Available(t, os.Getenv("HELVE_CHROMIUM") != "", "Chromium, named by HELVE_CHROMIUM")
	server := httptest.NewUnstartedServer(nil)
	s := &browserSite{t: t, url: "http://" + server.Listener.Addr().String()}
	crm := expect.Must(app.New(t.Context(), ":memory:"))
	s.gov = expect.Must(govern.Open(t.Context(), filepath.Join(t.TempDir(), "helve.db"), gateway.Links(s.url)))
	reg := helve.NewRegistry(helve.WithGate(s.gov))
	expect.OK(t, reg.Add(crm.Tools...))
	s.gw = expect.Must(gateway.New(s.gov, reg, gateway.Config{URL: s.url}))
	server.Config.Handler = s.gw
	server.Start()
	t.Cleanup(func() {
		s.gw.Close()
		server.Close()
		expect.OK(t, s.gov.Close())
		expect.OK(t, crm.Close())
	})

	transport := &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp", HTTPClient: &http.Client{Transport: browserBearer(s.token("u17", gateway.RoleAgent))}}
	s.agent = expect.Must(mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, nil).Connect(t.Context(), transport, nil))
	t.Cleanup(func() { s.agent.Close() })
	return s
}

func (s *browserSite) token(user string, role gateway.Role) string {
	return expect.Must(s.gw.CreateToken(s.t.Context(), gateway.Token{User: user, Role: role}))
}

// call returns what the agent is told.
func (s *browserSite) call(tool string, arguments map[string]any) string {
	result := expect.Must(s.agent.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments}))
	return result.Content[0].(*mcp.TextContent).Text
}

// ask makes a call that must wait, and returns its operation's id.
func (s *browserSite) ask(tool string, arguments map[string]any) string {
	told := s.call(tool, arguments)
	id := expect.Must(s.gov.Operations(s.t.Context(), govern.OperationFilter{Limit: 1}))[0].ID
	expect.Contains(s.t, told, s.url+"/operations/"+id)
	return id
}

// browserPerson is someone with a browser of their own.
type browserPerson struct {
	*browserSite
	ctx context.Context
}

// signIn opens a page, and signs in where it asks. Any complaint of the browser fails the test.
func (s *browserSite) signIn(user string, role gateway.Role, path string) browserPerson {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.t.Context()), 3*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(os.Getenv("HELVE_CHROMIUM")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Without a screen, Chromium takes itself for a device that has no mouse.
		chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2"),
	})...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range messages {
			if err != nil {
				return
			}
			isSignIn := m.URL == s.url+path && strings.Contains(m.Text, "401")
			if (m.Type == "error" || m.Type == "warning" || m.IsException()) && !isSignIn {
				s.t.Errorf("the browser complained at %s: %s", m.URL, m.Text)
			}
		}
	}()
	s.t.Cleanup(func() {
		closeTab()
		stop()
		cancel()
		<-heard
	})
	p := browserPerson{s, ctx}
	p.do(chromedp.EmulateViewport(1280, 860), chromedp.Navigate(s.url+path), chromedp.SendKeys(chromedp.CSS("#token"), s.token(user, role)))
	p.click("main button")
	p.sees(".who", user)
	return p
}

func (p browserPerson) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	expect.OK(p.t, chromedp.Do(p.ctx, steps...))
}

// until waits for an expression to hold, also across a change of page.
func (p browserPerson) until(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool](`document.readyState == "complete" && !!(`+expression+`)`)); holds {
			return
		}
	}
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	p.t.Fatalf("%s never held (%v) on:\n%s", expression, err, text)
}

func (p browserPerson) sees(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector(%q)?.innerText.includes(%q)`, selector, text))
}

// click uses the mouse, and moves it away again, since a card that is pointed at stays as it is.
func (p browserPerson) click(selector string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector(%q) && !document.querySelector(".settling")`, selector))
	_, err := chromedp.RunResponse(p.ctx, chromedp.Click(chromedp.CSS(selector)))
	expect.OK(p.t, err)
	p.do(chromedp.MouseEvent("mouseMoved", 1, 1))
}

func TestBrowserApprovesUndoesAndVerifies(t *testing.T) {
	s := browserStart(t)
	p := s.signIn("ops-lead", gateway.RoleAdmin, "/")
	p.sees("#live", "All clear")
	expect.Contains(t, s.call("list_customers", map[string]any{"keyword": "acme"}), "Acme Foods")

	const markup = `<img src=x onerror=alert(1)><b>Call</b>`
	s.ask("create_followup", map[string]any{"customer_id": 1, "title": markup + "\u202e"})
	p.sees(".arguments", markup+"U+202E")
	p.until(`!document.querySelector(".arguments img, .arguments b, #empty")`)
	p.sees(".card", "Can be undone")
	expect.Lacks(t, s.call("list_followups", map[string]any{}), "onerror")

	p.click("[action$=approve] button")
	p.sees("#decided", "Succeeded")
	expect.Contains(t, s.call("list_followups", map[string]any{}), "onerror")

	p.click("#decided a")
	p.click("[action$=undo] button")
	p.sees(".card .badges", "Undone")
	p.sees(".timeline", "ops-lead")
	expect.Lacks(t, s.call("list_followups", map[string]any{}), "onerror")

	p.click("nav [href='/audit']")
	p.click("#verify button")
	p.sees("#verdict", "The log is intact")
}

func TestBrowserNeedsTwoPeopleForR4(t *testing.T) {
	s := browserStart(t)
	id := s.ask("delete_customer", map[string]any{"id": 1})
	user := s.signIn("u17", gateway.RoleUser, "/operations/"+id)
	user.sees(".card", "Cannot be undone")
	user.click("[action$=approve] button")
	user.sees("button:disabled", "You have approved")
	expect.Contains(t, s.call("get_customer", map[string]any{"id": 1}), "Acme")

	approver := s.signIn("ops-lead", gateway.RoleApprover, "/")
	approver.sees(".signatures", "Approved by u17")
	approver.click("[action$=approve] button")
	approver.sees("#decided", "Succeeded")
	user.sees(".card .badges", "Succeeded")
	user.sees(".signatures", "Approved by ops-lead")
	expect.Contains(t, s.call("get_customer", map[string]any{"id": 1}), "404")
}

func TestBrowserMovesNoCardThatIsInUse(t *testing.T) {
	s := browserStart(t)
	followup := func(title string) string {
		return s.ask("create_followup", map[string]any{"customer_id": 1, "title": title})
	}
	decide := func(id string) { expect.Must(s.gov.Deny(t.Context(), id, helve.Principal{ID: "u17"}, "")) }
	first, second := followup("First"), followup("Second")
	p := s.signIn("u17", gateway.RoleUser, "/")
	p.do(chromedp.SendKeys(chromedp.CSS("#card-"+second+" [name=reason]"), "Wrong customer"))
	top := "document.getElementById('card-" + second + "').offsetTop"
	was := expect.Must(chromedp.Run(p.ctx, chromedp.Evaluate[int](top)))

	decide(first)
	third := followup("Third")
	p.sees("#card-"+third, "Third")
	p.until(fmt.Sprintf(`document.querySelector("#card-%s.stale button:disabled") && %s == %d`, first, top, was))
	p.click("#card-" + second + " [action$=deny] button")
	p.sees("#decided", "Denied")
	expect.Contains(t, expect.Must(s.gov.Operation(t.Context(), second)).Reason, "Wrong customer")

	p.do(chromedp.MouseEvent("mouseMoved", 700, 300))
	decide(third)
	p.until(`document.querySelector(".stale")`)
	p.do(chromedp.MouseEvent("mouseMoved", 1, 1))
	p.sees("#live", "All clear")
}

// With HELVE_SCREENSHOTS, this test saves a picture of each page in that directory.
func TestBrowserFitsEveryPageToEveryScreen(t *testing.T) {
	s := browserStart(t)
	p := s.signIn("ops-lead", gateway.RoleAdmin, "/tools/get_customer")
	p.do(chromedp.SendKeys(chromedp.CSS("[name='arg.id']"), "2"))
	p.click("#try button")
	p.sees("#result", "Birchline Freight")
	for _, id := range []any{1, "2", 3, 99} {
		s.call("get_customer", map[string]any{"id": id})
	}
	s.call("list_customers", map[string]any{})
	u17 := helve.Principal{ID: "u17"}
	done := s.ask("create_customer", map[string]any{"name": "Elmwick Glass", "email": "kiln@elmwick.example", "address": map[string]any{"city": "Bern", "country": "CH"}})
	expect.Must(s.gov.Approve(t.Context(), done, u17))
	expect.Must(s.gov.Wait(t.Context(), done))
	s.ask("create_followup", map[string]any{"customer_id": 1, "title": "Send the renewal quote", "priority": "high"})
	expect.Must(s.gov.Approve(t.Context(), s.ask("delete_customer", map[string]any{"id": 4}), u17))

	for screen, width := range map[string]int64{"light": 1280, "dark": 1280, "phone": 375} {
		scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: strings.Replace(screen, "phone", "light", 1)}
		expect.Must(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}}))
		for name, path := range map[string]string{
			"inbox": "/", "operations": "/operations", "operation": "/operations/" + done, "tools": "/tools",
			"tool": "/tools/create_customer", "audit": "/audit", "overview": "/overview", "sign-in": "/sign-in",
		} {
			p.do(chromedp.EmulateViewport(width, 860), chromedp.Navigate(s.url+path))
			p.until(`document.querySelector("h1") && document.documentElement.scrollWidth <= innerWidth`)
			if dir := os.Getenv("HELVE_SCREENSHOTS"); dir != "" {
				picture := expect.Must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot()))
				expect.OK(t, os.WriteFile(filepath.Join(dir, name+"-"+screen+".png"), picture, 0o600))
			}
		}
	}
}
