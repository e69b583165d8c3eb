package endpoint_test

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/testkit/expect"
)

type note = map[string]any

// notes is a service whose new notes have an id that is not the number in their path.
type notes struct {
	mu     sync.Mutex
	byPath map[string]note // by tenant and path
	writes []string
	// status and url replace those of the answer to a POST.
	status int
	url    string
	// renews makes a PATCH issue a new secret.
	renews bool
	// clears makes a PATCH clear the text, and lingers makes a DELETE do nothing.
	clears, lingers bool
	deleted         note
}

func (n *notes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	key := r.Header.Get("X-Tenant") + r.URL.Path
	body, _ := io.ReadAll(r.Body)
	var sent note
	_ = json.Unmarshal(body, &sent)
	if r.Method != http.MethodGet {
		n.writes = append(n.writes, strings.TrimSpace(r.Method+" "+key+" "+string(body)))
	}
	switch {
	case strings.HasPrefix(key, "/revive/"):
		key = "/notes/1"
		n.byPath[key] = n.deleted
	case r.Method == http.MethodPost:
		key += "/2"
		n.byPath[key] = note{"id": 1, "url": cmp.Or(n.url, "https://public.example/api/notes/2")}
		w.WriteHeader(cmp.Or(n.status, http.StatusCreated))
	case n.byPath[key] == nil:
		w.WriteHeader(http.StatusNotFound)
		return
	case r.Method == http.MethodPatch && n.clears:
		n.byPath[key]["text"] = ""
	case r.Method == http.MethodDelete && !n.lingers:
		n.deleted = n.byPath[key]
		delete(n.byPath, key)
	case r.Method == http.MethodPut:
		n.byPath[key] = note{"id": n.byPath[key]["id"]}
	}
	maps.Copy(n.byPath[key], sent)
	if n.renews && r.Method == http.MethodPatch {
		say(w, `{"client_secret":"fresh"}`)
		return
	}
	say(w, expect.Text(n.byPath[key]))
}

// previewer is a gate that previews each write, runs it and keeps its receipt.
type previewer struct {
	keeper
	preview helve.Preview
	reads   []string
}

func (p *previewer) Pass(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
	if req.Risk().IsRead() {
		p.reads = append(p.reads, req.Call().Name+" "+string(req.Arguments()))
		return next(ctx)
	}
	var err error
	if p.preview, err = req.Preview(ctx); err != nil {
		return helve.Result{Failure: &helve.Failure{Code: helve.CodeToolError, Message: err.Error()}}
	}
	result := p.keeper.Pass(ctx, req, next)
	p.stored.TrustTarget = true
	return result
}

type operations = map[string]*endpoint.Operation

type fixture struct {
	*notes
	gate *previewer
	reg  *helve.Registry
	t    *testing.T
	base string
}

func newNotes(t *testing.T, edit func(operations)) *fixture {
	first := note{"id": 7, "title": "Old", "text": "a", "tags": []any{note{"name": "x"}}, "due": nil}
	d := &fixture{t: t, notes: &notes{byPath: map[string]note{"/notes/1": first, "north/notes/1": maps.Clone(first)}}}
	d.base = serve(t, d.ServeHTTP)
	d.load(edit)
	return d
}

// load makes the tools afresh, as after a change of configuration.
func (d *fixture) load(edit func(operations)) {
	const text = `"title":{"type":"string"},"text":{"type":"string"}`
	short := &endpoint.Body{Schema: []byte(`{"properties":{` + text + `}}`)}
	long := &endpoint.Body{Schema: []byte(`{"properties":{` + text + `,"due":{"type":"string"},"pin":{"type":"string"},"sha":{},"slug":{},"hook":{},"tags":{"items":{"type":"string"}}}}`)}
	ops := operations{
		"get":     {Method: "GET", Path: "/notes/{number}"},
		"edit":    {Method: "PATCH", Path: "/notes/{id}", Body: long},
		"replace": {Method: "PUT", Path: "/notes/{id}", Body: short},
		"delete":  {Method: "DELETE", Path: "/notes/{number}"},
		"add":     {Method: "POST", Path: "/notes", Body: short},
	}
	for name, op := range ops {
		op.Definition.Name = name
		op.Params = []endpoint.Param{{Name: "X-Tenant", In: endpoint.InHeader}, {Name: "If-Match", In: endpoint.InHeader}, {Name: "mode", In: endpoint.InQuery}}
	}
	if edit != nil {
		edit(ops)
	}
	var list []endpoint.Operation
	for _, op := range ops {
		list = append(list, *op)
	}
	last := cmp.Or(d.gate, new(previewer))
	d.gate = &previewer{keeper: keeper{stored: last.stored, outcome: last.outcome}}
	d.reg = helve.NewRegistry(helve.WithGate(d.gate))
	expect.OK(d.t, d.reg.Add(expect.Must(endpoint.Service{BaseURL: d.base, Infer: true}.Tools(list...))...))
}

func (d *fixture) call(name, arguments string) {
	d.t.Helper()
	if result := d.reg.Call(d.t.Context(), helve.Call{Name: name, Arguments: []byte(arguments)}); result.Failure != nil {
		d.t.Fatal(result.Text())
	}
	d.writes = nil
}

func (d *fixture) undo(how change.Undoing) error {
	return d.gate.Undo(change.WithUndoing(d.t.Context(), how), d.gate.stored, d.gate.outcome.Receipt)
}

var plainly change.Undoing

func TestAnEditIsPreviewedAndRestoredInItsTenant(t *testing.T) {
	d := newNotes(t, nil)
	d.call("edit", `{"id":"1","X-Tenant":"north","If-Match":"v1","title":"New","text":"a"}`)
	expect.Equal(t, expect.Text(d.gate.preview.Changes), `[{"path":"/title","before":"Old","after":"New"}]`)
	expect.Equal(t, d.gate.reads[0], `get {"number":"1","X-Tenant":"north"}`)
	d.byPath["north/notes/1"]["text"] = "later"
	expect.OK(t, d.undo(plainly))
	expect.Equal(t, d.writes, []string{`PATCH north/notes/1 {"title":"Old"}`})
	expect.Contains(t, helvetest.Fail(t, d.reg, "edit", `{"id":"9","title":"New"}`, helve.CodeToolError), "does not exist")
}

func TestRestoringAPutSparesLaterEditsAndBringsBackWhatItReset(t *testing.T) {
	d := newNotes(t, nil)
	d.call("replace", `{"id":"1","title":"New","text":"a"}`)
	d.byPath["/notes/1"]["text"] = "later"
	expect.OK(t, d.undo(plainly))
	expect.Equal(t, d.writes, []string{`PUT /notes/1 {"title":"Old","text":"later"}`})

	d.call("replace", `{"id":"1","title":"New"}`)
	d.byPath["/notes/1"]["text"] = "newer"
	expect.Error(t, d.undo(plainly), `text is now "newer"`)
	delete(d.byPath["/notes/1"], "text")
	expect.OK(t, d.undo(plainly))
	expect.Equal(t, d.writes, []string{`PUT /notes/1 {"title":"Old","text":"later"}`})
}

func TestWhatAPutLeavesOutIsShownAndPutBack(t *testing.T) {
	d := newNotes(t, nil)
	d.call("replace", `{"id":"1","title":"New"}`)
	expect.JSON(t, d.gate.preview.Changes, `[{"path":"/title","before":"Old","after":"New"},{"path":"/text","before":"a"}]`)
	expect.Contains(t, d.gate.preview.Note, "may clear it")
	d.byPath["/notes/1"]["title"] = "Old"
	expect.OK(t, d.undo(plainly))
	expect.Equal(t, d.writes, []string{`PUT /notes/1 {"title":"Old","text":"a"}`})
}

func TestASideEffectOfAPatchIsPutBack(t *testing.T) {
	d := newNotes(t, nil)
	d.clears = true
	d.call("edit", `{"id":"1","title":"New"}`)
	expect.OK(t, d.undo(plainly))
	expect.Equal(t, d.writes, []string{`PATCH /notes/1 {"title":"Old","text":"a"}`})

	d.byPath["/notes/1"]["text"] = 5 // which the request does not take
	d.call("edit", `{"id":"1","title":"New"}`)
	expect.Contains(t, d.gate.outcome.NoUndo, "text is read in a form")
}

func TestARouteThatPutsBackAnEarlierValueIsChecked(t *testing.T) {
	d := newNotes(t, func(ops operations) {
		ops["edit"].Before = "GET /notes/{args.id}"
		ops["edit"].Undo = "POST /texts/{before.text}" // which changes no note
	})
	d.clears = true
	d.call("edit", `{"id":"1"}`)
	expect.Error(t, d.undo(plainly), "not back in text")
	d.byPath["/notes/1"]["text"] = "later"
	expect.Error(t, d.undo(plainly), `text is now "later"`)
	expect.Equal(t, d.writes, []string{"POST /texts/a"})
}

func TestANewItemIsNotUndoneWhileItIsThereOrOnceItWasFilledIn(t *testing.T) {
	d := newNotes(t, nil)
	d.call("add", `{"title":"Mine"}`)
	d.lingers = true
	expect.Error(t, d.undo(plainly), "still there")
	d.byPath["/notes/2"]["text"] = "someone's work"
	expect.Error(t, d.undo(plainly), "changed since, in text")
}

func TestThePreviewSaysWhyAnEditCannotBeRestored(t *testing.T) {
	for _, c := range []struct {
		has        note
		sent, want string
	}{
		{nil, ``, "sends no field"},
		{nil, `,"pin":"1"`, "pin is not in what was read"},
		{nil, `,"tags":["y"]`, "tags is read in a form"},
		{nil, `,"due":"May"`, "due had no value"},
		{nil, `,"title":"New","mode":"x"`, "mode in its query"},
		{note{"text": "key [secret]"}, `,"text":"b"`, "had a secret removed"},
		{note{"sha": "abc"}, `,"sha":"abc","text":"b"`, "may name a version"},
		{note{"slug": "1"}, `,"slug":"2"`, "may change its address"},
		{note{"hook": note{"secret": "********"}}, `,"text":"b"`, "an edit may remove"},
	} {
		d := newNotes(t, nil)
		maps.Copy(d.byPath["/notes/1"], c.has)
		d.call("edit", `{"id":"1"`+c.sent+`}`)
		expect.Contains(t, d.gate.preview.NoUndo, c.want)
		expect.Contains(t, d.gate.outcome.NoUndo, c.want)
	}
}

func TestUndoingACreateDeletesThatItemOnlyWhileItIsUntouched(t *testing.T) {
	d := newNotes(t, nil)
	d.call("add", `{"title":"Mine","X-Tenant":"north"}`)
	made := d.byPath["north/notes/2"]
	made["title"] = "Edited"
	expect.Error(t, d.undo(plainly), "changed since, in title")
	made["title"], made["id"] = "Mine", 5
	expect.Error(t, d.undo(plainly), "another thing")
	expect.Equal(t, d.writes, nil)
	expect.OK(t, d.undo(change.Undoing{Force: true}))
	expect.Error(t, d.undo(plainly), "no longer at its address")
	expect.OK(t, d.undo(change.Undoing{Retry: true}))
	expect.Equal(t, d.writes, []string{"DELETE north/notes/2"})

	d.call("add", `{"title":"Mine"}`)
	expect.OK(t, d.undo(plainly))
	expect.Equal(t, d.writes, []string{"DELETE /notes/2"})
}

func TestACreateHasNoUndoWhenInDoubt(t *testing.T) {
	for _, c := range []struct {
		status    int
		url, want string
	}{
		{200, "", "201"},
		{201, "https://public.example/users/2", "for certain"},
		{201, "/notes/1", "could not be recognized"},
		{201, "/notes/3", "could not be read"},
		{201, "/notes/..", "could not be read"},
	} {
		d := newNotes(t, nil)
		d.status, d.url = c.status, c.url
		d.call("add", `{"title":"Old"}`)
		expect.Contains(t, d.gate.outcome.NoUndo, c.want)
	}
	for want, edit := range map[string]func(operations){
		"rated R5":    func(ops operations) { ops["delete"].Definition.Risk = helve.R5 },
		"rated R3":    func(ops operations) { ops["get"].Definition.Risk = helve.R3 },
		"no DELETE":   func(ops operations) { delete(ops, "delete") },
		"set to none": func(ops operations) { ops["add"].Undo = "none" },
	} {
		d := newNotes(t, edit)
		d.call("add", `{"title":"Mine"}`)
		expect.Contains(t, d.gate.preview.NoUndo, want)
	}
}

func TestAnUndoCannotGoToAnotherTenant(t *testing.T) {
	route := func(ops operations) { ops["add"].Undo = "DELETE /notes/{result.id}" }
	loseTenant := func(ops operations) {
		for _, op := range ops {
			op.Params = nil
		}
	}
	d := newNotes(t, route)
	d.call("add", `{"X-Tenant":"north"}`)
	d.load(func(ops operations) { route(ops); loseTenant(ops) })
	expect.OK(t, d.undo(plainly))
	expect.Equal(t, d.writes, []string{"DELETE north/notes/1"})

	for name, arguments := range map[string]string{"edit": `{"id":"1",`, "add": `{`} {
		d = newNotes(t, nil)
		d.call(name, arguments+`"X-Tenant":"north","title":"New"}`)
		d.load(loseTenant)
		expect.Error(t, d.undo(plainly), "where the call acted")
		expect.Error(t, d.undo(change.Undoing{Force: true}), "where the call acted")
		expect.Equal(t, d.writes, nil)
	}
}

func TestADeclaredBeforeIsReadInTheWritesTenant(t *testing.T) {
	for reader, edit := range map[string]func(operations){
		"get":         func(ops operations) { ops["get"].Params = nil },
		"edit_before": func(ops operations) { delete(ops, "get") },
	} {
		d := newNotes(t, func(ops operations) {
			ops["edit"].Before, ops["edit"].Undo = "GET /notes/{args.id}", "restore"
			ops["delete"].Before, ops["delete"].Undo = "GET /notes/{args.number}", "POST /revive/{before.id}"
			edit(ops)
		})
		d.byPath["north/notes/1"]["title"] = "North"
		d.call("edit", `{"id":"1","X-Tenant":"north","title":"New"}`)
		expect.Contains(t, d.gate.reads[0], reader+" ")
		expect.OK(t, d.undo(plainly))
		expect.Equal(t, d.writes, []string{`PATCH north/notes/1 {"title":"North"}`})

		d.call("delete", `{"number":"1"}`)
		expect.OK(t, d.undo(plainly))
		expect.Equal(t, d.writes, []string{"POST /revive/7"})
	}
}

func TestAnEmptyEditIsNoUndo(t *testing.T) {
	for _, undo := range []string{"PATCH /notes/{args.id}", "PUT /notes/{id}", "PATCH /drafts/{id}"} {
		d := newNotes(t, func(ops operations) { ops["edit"].Undo = undo })
		d.call("edit", `{"id":"1","title":"New"}`)
		expect.Contains(t, d.gate.preview.NoUndo, "would send no body")
		d.gate.outcome.Receipt = []byte(`{"id":1}`) // as it was once stored
		expect.Error(t, d.undo(plainly), "not undone")
		expect.Equal(t, d.writes, nil)
	}
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	for want, op := range map[string]endpoint.Operation{
		"must be a GET":             {Before: "POST /notes/{args.id}"},
		"only the call's arguments": {Before: "GET /notes/{id}"},
		"needs a before that reads": {Undo: "restore"},
		"a watch needs a before":    {Watch: []string{"title"}},
		"it reads {before.":         {Undo: "POST /revive/{before.id}"},
	} {
		op.Definition.Name, op.Method, op.Path = "edit", "PATCH", "/notes/{id}"
		_, err := endpoint.Service{}.Tools(op)
		expect.Error(t, err, want)
	}
}

func TestAnEditThatRenewsASecretOrMovesItsSubjectIsNotRestored(t *testing.T) {
	d := newNotes(t, nil)
	d.renews = true
	d.byPath["/notes/1"]["client_secret"] = ""
	d.call("edit", `{"id":"1","title":"New"}`)
	expect.Contains(t, d.gate.outcome.NoUndo, "issued a new client_secret")

	d = newNotes(t, func(ops operations) { ops["edit"].Path = "/notes/{pageName}" })
	d.call("edit", `{"pageName":"1","title":"New"}`)
	expect.Contains(t, d.gate.preview.NoUndo, "may change its address")
}

func TestASubjectThatIsCutShortIsNotPreviewed(t *testing.T) {
	d := newNotes(t, nil)
	d.byPath["/notes/1"]["text"] = strings.Repeat("a", 4<<20)
	d.call("edit", `{"id":"1","title":"New"}`)
	expect.Contains(t, d.gate.preview.Note, "the response is over")
}

func TestOnlyAnItemAboveAWriteMustExist(t *testing.T) {
	d := newNotes(t, func(ops operations) {
		ops["add"].Path = "/notes/{id}/pin"
		delete(ops, "replace")
	})
	expect.Contains(t, helvetest.Fail(t, d.reg, "add", `{"id":"9"}`, helve.CodeToolError), "does not exist")
	d.load(func(ops operations) { ops["add"].Path = "/notes/{id}/pin" })
	d.call("add", `{"id":"9"}`)
}
