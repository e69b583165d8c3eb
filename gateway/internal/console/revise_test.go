package console

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAnEditChangesOnlyWhatThePersonChanged(t *testing.T) {
	s := schemaOf([]byte(`{"properties":{"s":{"type":["string","null"]},"n":{"type":"number"},"o":{"type":"object"},
		"e":{"type":"string","enum":["a","b"]},"k":{"type":"string","writeOnly":true}}}`))
	const awkward = `{"more":"7","n":9007199254740993.10,"s":"a\r\nb","o":{"x":[1.0,""]},"e":"z","k":"[secret]"}`
	for _, c := range []struct{ arguments, typed, want string }{
		{awkward, "", awkward},
		{`{"s":"","n":1}`, "arg.n=1.50", `{"s":"","n":1.50}`},
		{`{"s":null}`, "", `{"s":null}`},
		{`{"s":"a"}`, "arg.s=", `{"s":""}`},
		{`{"s":"a"}`, "arg.s=12", `{"s":"12"}`},
		{`{"s":"a"}`, "arg.s=%0D%0Ab%0D%0A", `{"s":"\nb\n"}`},
		{`{"s":"a\r\n"}`, `arg.s="b\r\n"`, `{"s":"b\r\n"}`},
		{`{"s":"a"}`, "box.arg.s=on", `{}`},
		{`{}`, "box.arg.s=on", `{"s":""}`},
		{`{"n":1,"e":"a"}`, `arg.n=&arg.e="b"`, `{"e":"b"}`},
		{`{"k":"[secret]"}`, "arg.k=123", `{"k":"123"}`},
	} {
		form := s.editForm([]byte(c.arguments))
		sent := expect.Must(url.ParseQuery(c.typed))
		for _, f := range form.Fields {
			if !sent.Has(f.Name()) {
				sent.Set(f.Name(), strings.ReplaceAll(f.Value, "\n", "\r\n"))
			}
		}
		form.fill(sent)
		got, ok := form.arguments()
		expect.Equal(t, []any{string(got), ok}, []any{c.want, true})
	}
}

func TestARefusedEditKeepsItsInputButNoSecret(t *testing.T) {
	f := start(t, Config{})
	user := f.bearer("u17", access.User, "")
	id := f.ask(`{"text":"Draft","count":1,"key":"old-sesame"}`)
	revise := "POST /operations/" + id + "/revise"
	for count, problem := range map[string]string{"many": "not a number", "1.5": "integer"} {
		w := f.send(user, revise, url.Values{"arg.text": {"Final"}, "arg.count": {count}, "arg.key": {"new-sesame"}})
		expect.Equal(t, w.Code, http.StatusBadRequest)
		expect.Contains(t, w.Body.String(), "Final", `value="`+count+`"`, problem, "Type the new secret again")
		expect.Lacks(t, w.Body.String(), "sesame")
	}
	successor := f.send(user, revise, url.Values{"arg.text": {"Final"}, "arg.key": {""}}).Header().Get("Location")
	expect.Contains(t, f.send(user, "GET "+successor, nil).Body.String(), "Final", "[secret]", "/approve")
	expect.Contains(t, f.send(user, "GET /operations/"+id, nil).Body.String(), `href="`+successor+`"`)
}

func TestADecisionOnAnOldCardShowsTheNewOne(t *testing.T) {
	f := start(t, Config{})
	user := f.bearer("u17", access.User, "")
	id := f.ask(`{"text":"Draft"}`)
	for _, verb := range []string{"approve", "deny", "cancel", "revise"} {
		w := f.send(user, "POST /operations/"+id+"/"+verb, url.Values{"version": {"99"}, "arg.text": {"Final"}})
		expect.Equal(t, []any{w.Code, f.state(id)}, []any{http.StatusConflict, govern.Pending})
		expect.Contains(t, w.Body.String(), "has changed since it was shown", `name="version" value="1"`)
	}
}

func TestAnEditIsReadAsItsFormWasDrawn(t *testing.T) {
	schemas := []schema{
		{},
		schemaOf([]byte(`{"properties":{"s":{"type":"string"},"d":{"type":"string"},"k":{"type":"string","writeOnly":true},"new":{"type":"string"}}}`)),
		schemaOf([]byte(`{"properties":{"s":{"enum":["hello","x"]},"d":{"type":"string","writeOnly":true},"new":{"type":"integer"}}}`)),
	}
	arguments := []byte(`{"s":"hello","d":"12","k":"[secret]"}`)
	for _, drawn := range schemas {
		for _, read := range schemas {
			for _, changed := range []string{"", "s", "d", "k", "new"} {
				sent := url.Values{}
				want := jsontree.MustParse(string(arguments))
				for _, f := range drawn.editForm(arguments).Fields {
					if f.Key == changed {
						want.Set(f.Key, jsontree.NewString("x"))
						f.Value = map[bool]string{true: "x", false: `"x"`}[f.IsText()]
					}
					sent.Set(f.Name(), f.Value)
					sent.Set(f.ModeName(), string(f.Mode()))
				}
				form := read.formOf(arguments)
				form.fill(sent)
				got, ok := form.arguments()
				expect.Equal(t, []any{string(got), ok}, []any{want.String(), true})
			}
		}
	}
	f := start(t, Config{})
	card := f.send(f.bearer("u17", access.User, ""), "GET /operations/"+f.ask(`{"text":"Draft"}`), nil)
	expect.Contains(t, card.Body.String(), `name="mode.arg.text" value="text"`)
}

func TestNoFormIsOfferedThatCouldNotBeSent(t *testing.T) {
	nested := `{"n":[[[[[[` + strings.Repeat("1,", 62_000) + `1]]]]]]}`
	expect.Equal(t, schema{}.editForm([]byte(nested)) == nil, true)
	plain := `{"s":"` + strings.Repeat("a", 124_000) + `"}`
	expect.Equal(t, schema{}.editForm([]byte(plain)) == nil, false)
}
