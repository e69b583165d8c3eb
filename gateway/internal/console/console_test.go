package console

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/expect"
)

const noteSchema = `{"type":"object","properties":{
	"text":{"type":"string"},"count":{"type":"integer"},"key":{"type":"string","writeOnly":true}}}`

type fixture struct {
	Config
	t       *testing.T
	handler http.Handler
}

// start returns a console over a tool that reads and one that writes, which return their arguments.
func start(t *testing.T, config Config, more ...helve.Tool) fixture {
	gov := expect.Must(govern.Open(t.Context(), filepath.Join(t.TempDir(), "helve.db")))
	t.Cleanup(func() { expect.OK(t, gov.Close()) })
	echo := func(_ context.Context, args json.RawMessage) (any, error) { return args, nil }
	undo := helve.WithUndo(func(context.Context, any, json.RawMessage) error { return nil })
	reg := helve.NewRegistry(helve.WithGate(gov))
	expect.OK(t, reg.Add(
		expect.Must(helve.New(helve.Definition{Name: "read_note", Description: "Reads a note.", Risk: helve.R1, InputSchema: []byte(noteSchema)}, echo)),
		expect.Must(helve.New(helve.Definition{Name: "write_note", Description: "Writes a note.", Risk: helve.R3, InputSchema: []byte(noteSchema)}, echo, undo)),
	))
	expect.OK(t, reg.Add(more...))
	config.Governor, config.Authenticator, config.Authorizer = gov, access.Authenticator{Tokens: access.Tokens{Governor: gov}}, access.NewAuthorizer(gov, access.Visible(reg))
	return fixture{config, t, New(config)}
}

func (f fixture) token(user string, role access.Role, selector string) string {
	_, secret, err := f.Authenticator.Create(f.t.Context(), access.Token{User: user, Role: role, Selector: selector}, helve.Principal{})
	expect.OK(f.t, err)
	return secret
}

func (f fixture) bearer(user string, role access.Role, selector string) http.Header {
	return http.Header{"Authorization": {"Bearer " + f.token(user, role, selector)}}
}

// ask has the agent of u17 ask for a write, and returns the operation's id.
func (f fixture) ask(arguments string) string {
	ctx := access.With(f.t.Context(), access.Caller{ID: "u17", Role: access.Agent})
	result := f.Authorizer.Tools.Call(ctx, helve.Call{Name: "write_note", Arguments: []byte(arguments), Conversation: "c1"})
	if result.Operation == "" {
		f.t.Fatalf("the write was not stored: %s", result.Text())
	}
	return result.Operation
}

func (f fixture) state(id string) govern.State {
	return expect.Must(f.Governor.Wait(f.t.Context(), id)).State
}

func (f fixture) send(header http.Header, route string, form url.Values) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(route, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(form.Encode()))
	if header != nil {
		r.Header = header.Clone()
	}
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	w := httptest.NewRecorder()
	f.handler.ServeHTTP(w, r)
	return w
}

// signIn returns the header of a new session of u17, and the form that it must send.
func (f fixture) signIn() (http.Header, url.Values) {
	w := f.send(nil, "POST /sign-in", url.Values{"token": {f.token("u17", access.User, "")}})
	cookie := expect.Must(http.ParseSetCookie(w.Header().Get("Set-Cookie")))
	header := http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}
	_, rest, _ := strings.Cut(f.send(header, "GET /", nil).Body.String(), `name="csrf" value="`)
	token, _, _ := strings.Cut(rest, `"`)
	return header, url.Values{"csrf": {token}}
}

func TestEveryRouteAnswersEachRoleAsItShould(t *testing.T) {
	f := start(t, Config{})
	callers := []http.Header{
		nil, f.bearer("u17", access.Agent, ""), f.bearer("m1", access.Monitor, ""),
		f.bearer("u17", access.User, ""), f.bearer("u18", access.User, ""),
		f.bearer("ops", access.Approver, ""), f.bearer("root", access.Admin, ""), f.bearer("root", access.Admin, "name=read_*"),
	}
	// No one, agent, monitor, its user, another user, approver, admin, admin of other tools.
	for route, want := range map[string][]int{
		"GET /sign-in":                          {200, 200, 200, 200, 200, 200, 200, 200},
		"GET /static/console.css":               {200, 200, 200, 200, 200, 200, 200, 200},
		"GET /static/":                          {401, 403, 403, 404, 404, 404, 404, 404},
		"GET /":                                 {401, 403, 403, 200, 200, 200, 200, 200},
		"GET /operations?state=pending":         {401, 403, 403, 200, 200, 200, 200, 200},
		"GET /operations/ID":                    {401, 403, 403, 200, 404, 200, 200, 404},
		"GET /operations/ID/approve":            {401, 403, 403, 404, 404, 404, 404, 404},
		"POST /operations/ID/approve":           {401, 403, 403, 303, 403, 303, 303, 403},
		"POST /operations/ID/deny":              {401, 403, 403, 303, 403, 303, 303, 403},
		"POST /operations/ID/cancel":            {401, 403, 403, 303, 403, 303, 303, 403},
		"POST /operations/ID/undo":              {401, 403, 403, 409, 403, 409, 409, 403},
		"POST /operations/ID/settle":            {401, 403, 403, 409, 403, 409, 409, 403},
		"POST /operations/ID/undo-conversation": {401, 403, 403, 303, 403, 303, 303, 403},
		"GET /operations/ID/undo-conversation":  {401, 403, 403, 200, 403, 200, 200, 403},
		"POST /operations/ID/revise":            {401, 403, 403, 409, 404, 409, 409, 404},
		"GET /undos/new?operation=ID":           {401, 403, 403, 200, 403, 200, 200, 403},
		"POST /undos":                           {401, 403, 403, 303, 403, 303, 303, 403},
		"GET /tools?q=note":                     {401, 403, 403, 200, 200, 200, 200, 200},
		"GET /tools?select=risk<<":              {401, 403, 403, 400, 400, 400, 400, 400},
		"GET /tools/write_note":                 {401, 403, 403, 200, 200, 200, 200, 404},
		"POST /tools/write_note":                {401, 403, 403, 303, 303, 303, 303, 404},
		"GET /audit":                            {401, 403, 403, 403, 403, 403, 200, 403},
		"POST /audit/verify":                    {401, 403, 403, 403, 403, 403, 200, 403},
		"GET /audit/export":                     {401, 403, 403, 403, 403, 403, 200, 403},
		"GET /overview?period=week":             {401, 403, 403, 403, 403, 200, 200, 403},
	} {
		var got []int
		for i, caller := range callers {
			id := f.ask(`{"text":"` + route + `","count":` + strconv.Itoa(i) + `}`)
			w := f.send(caller, strings.Replace(route, "ID", id, 1), url.Values{"effect": {"yes"}, "operation": {id}})
			got = append(got, w.Code)
			expect.Contains(t, w.Header().Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
			expect.Equal(t, w.Header().Get("Cache-Control"), "no-store")
			if state := f.state(id); state == govern.Pending {
				expect.Must(f.Governor.Deny(t.Context(), id, helve.Principal{ID: "u17"}, ""))
			} else if w.Code != http.StatusSeeOther {
				t.Errorf("%s answered %d, and yet the operation is %s", route, w.Code, state)
			}
		}
		expect.Equal(t, []any{route, got}, []any{route, want})
	}
}

func TestListsHoldOnlyWhatTheCallerMaySee(t *testing.T) {
	f := start(t, Config{})
	id := f.ask(`{}`)
	for _, route := range []string{"GET /", "GET /?decided=" + id, "GET /operations", "GET /operations?user=u17"} {
		expect.Contains(t, f.send(f.bearer("ops", access.Approver, ""), route, nil).Body.String(), "/operations/"+id)
		expect.Lacks(t, f.send(f.bearer("u18", access.User, ""), route, nil).Body.String(), "/operations/"+id)
		expect.Lacks(t, f.send(f.bearer("ops", access.Approver, "name=read_*"), route, nil).Body.String(), "/operations/"+id)
	}
}

func TestAFormNeedsItsSessionsTokenAndOrigin(t *testing.T) {
	f := start(t, Config{})
	id := f.ask(`{}`)
	approve := "POST /operations/" + id + "/approve"
	session, form := f.signIn()
	_, otherForm := f.signIn()
	elsewhere := session.Clone()
	elsewhere.Set("Sec-Fetch-Site", "same-site")

	expect.Equal(t, f.send(session, approve, nil).Code, http.StatusForbidden)
	expect.Equal(t, f.send(session, approve, otherForm).Code, http.StatusForbidden)
	expect.Equal(t, f.send(elsewhere, approve, form).Code, http.StatusForbidden)
	expect.Equal(t, f.send(elsewhere, "POST /sign-in", url.Values{"token": {f.token("u17", access.User, "")}}).Code, http.StatusForbidden)
	expect.Equal(t, f.send(session, approve, url.Values{"csrf": form["csrf"], "reason": {strings.Repeat("a", maxForm)}}).Code, http.StatusRequestEntityTooLarge)
	expect.Equal(t, f.state(id), govern.Pending)

	expect.Equal(t, f.send(session, approve, form).Code, http.StatusSeeOther)
	expect.Equal(t, f.state(id), govern.Succeeded)
	expect.Equal(t, f.send(session, "POST /operations/"+id+"/undo-conversation", form).Code, http.StatusSeeOther)
	expect.Equal(t, f.state(id), govern.Undone)

	expect.Equal(t, f.send(session, "POST /sign-out", form).Code, http.StatusSeeOther)
	expect.Equal(t, f.send(session, "GET /", nil).Code, http.StatusUnauthorized)
}

func TestSignInLeadsBackAndNeverAway(t *testing.T) {
	f := start(t, Config{})
	expect.Contains(t, f.send(nil, "GET /operations/op_1?a=b", nil).Body.String(), `name="next" value="/operations/op_1?a=b"`)
	token := f.token("u17", access.User, "")
	for next, want := range map[string]string{
		"/operations/op_1?a=b": "/operations/op_1?a=b", "": "/", "https://other.example": "/",
		"//other.example": "/", `/\other.example`: "/", "/\t/other.example": "/", "/a/%2e%2e//other.example": "/",
	} {
		expect.Equal(t, f.send(nil, "POST /sign-in", url.Values{"token": {token}, "next": {next}}).Header().Get("Location"), want)
	}
	for token, want := range map[string]int{"wrong": http.StatusUnauthorized, f.token("u17", access.Agent, ""): http.StatusForbidden} {
		w := f.send(nil, "POST /sign-in", url.Values{"token": {token}})
		expect.Equal(t, []any{w.Code, w.Header().Get("Set-Cookie")}, []any{want, ""})
	}
}

func TestCookiesAndLinksKeepToTheBase(t *testing.T) {
	f := start(t, Config{Base: "/helve", Secure: true})
	w := f.send(nil, "POST /sign-in", url.Values{"token": {f.token("u17", access.User, "")}})
	expect.Contains(t, w.Header().Get("Set-Cookie"), "Path=/helve/", "HttpOnly", "Secure", "SameSite=Lax")
	expect.Equal(t, w.Header().Get("Location"), "/helve/")
	admin := f.bearer("root", access.Admin, "")
	for _, path := range []string{"/operations/" + f.ask(`{}`), "/", "/operations", "/tools", "/tools/read_note", "/audit", "/overview"} {
		body := f.send(admin, "GET "+path, nil).Body.String()
		expect.Contains(t, body, `href="/helve/tools"`)
		expect.Lacks(t, strings.ReplaceAll(body, `="/helve/`, ""), `="/`)
	}
}

func TestTheFormCallsAToolWithExactValuesAndKeepsNoSecret(t *testing.T) {
	f := start(t, Config{})
	user := f.bearer("u17", access.User, "")
	w := f.send(user, "POST /tools/write_note", url.Values{"arg.text": {"12"}, "arg.count": {"9007199254740993"}})
	op := expect.Must(f.Governor.Operation(t.Context(), strings.TrimPrefix(w.Header().Get("Location"), "/operations/")))
	expect.Equal(t, op.State, govern.Pending)
	expect.Contains(t, string(op.Arguments), `"text":"12"`, `"count":9007199254740993`)

	body := f.send(user, "POST /tools/read_note", url.Values{"arg.count": {"many"}, "arg.key": {"open-sesame"}}).Body.String()
	expect.Contains(t, body, "Invalid arguments", `value="many"`)
	expect.Lacks(t, body, "open-sesame")
}

func TestLongArgumentsAreApprovedOnlyWhereTheyAreShown(t *testing.T) {
	f := start(t, Config{})
	user, id := f.bearer("u17", access.User, ""), f.ask(`{"text":"`+strings.Repeat("a", maxCardBytes)+`the end"}`)
	expect.Lacks(t, f.send(user, "GET /", nil).Body.String(), "/approve")
	expect.Contains(t, f.send(user, "GET /operations/"+id, nil).Body.String(), "the end", "/approve")
}

func TestTheAuditLogIsPagedAndCheckedAgainstAHead(t *testing.T) {
	f := start(t, Config{})
	admin := f.bearer("root", access.Admin, "")
	for range pageSize + 2 {
		f.send(admin, "POST /tools/read_note", nil)
	}
	expect.Contains(t, f.send(admin, "GET /audit?tool=read_note", nil).Body.String(), `href="/audit?before=4&amp;tool=read_note"`)
	expect.Equal(t, strings.Count(f.send(admin, "GET /audit?before=4&tool=read_note", nil).Body.String(), "<details>"), 2)
	expect.Equal(t, strings.Count(f.send(admin, "GET /audit/export?tool=read_note", nil).Body.String(), "\n"), pageSize+2)

	head := expect.Must(f.Governor.Head(t.Context()))
	expect.Contains(t, f.send(admin, "POST /audit/verify", url.Values{"head": {head.String()}}).Body.String(), "is intact")
	head.Seq += 10
	expect.Contains(t, f.send(admin, "POST /audit/verify", url.Values{"head": {head.String()}}).Body.String(), "does not verify")
}

func TestARunningWriteShowsProgressAndIsCanceledAndSettled(t *testing.T) {
	started, seen := make(chan struct{}), make(chan struct{})
	slow := func(ctx context.Context, _ json.RawMessage) (any, error) {
		close(started)
		<-seen
		helve.ReportProgress(ctx, helve.Progress{Done: 1, Total: 4, Message: "Copying"})
		<-ctx.Done()
		return nil, ctx.Err()
	}
	f := start(t, Config{}, expect.Must(helve.New(helve.Definition{Name: "copy_notes", Risk: helve.R3}, slow)))
	user := f.bearer("u17", access.User, "")
	path := f.send(user, "POST /tools/copy_notes", nil).Header().Get("Location")
	id := strings.TrimPrefix(path, "/operations/")
	f.send(user, "POST "+path+"/approve", nil)
	<-started
	running := expect.Must(f.Governor.Operation(t.Context(), id))
	close(seen)
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if expect.Must(f.Governor.Operation(t.Context(), id)).Progress != nil {
			break
		}
	}
	expect.Contains(t, f.send(user, "GET "+path, nil).Body.String(), "Copying", `value="1" max="4"`, path+"/cancel")

	// Progress alone is no change, or a busy write could never be canceled from its card.
	f.send(user, "POST "+path+"/cancel", url.Values{"version": {strconv.FormatInt(running.Version, 10)}})
	expect.Equal(t, f.state(id), govern.Unknown)
	expect.Contains(t, f.send(user, "GET /", nil).Body.String(), path+"/settle")
	expect.Equal(t, f.send(user, "POST "+path+"/settle", nil).Code, http.StatusBadRequest)
	f.send(user, "POST "+path+"/settle", url.Values{"effect": {"no"}, "reason": {"No copy is there"}})
	expect.Equal(t, f.state(id), govern.Failed)
	expect.Contains(t, f.send(user, "GET "+path, nil).Body.String(), "No copy is there")
}
