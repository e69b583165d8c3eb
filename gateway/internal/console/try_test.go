package console

import (
	"context"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/testkit/expect"
)

const accountSchema = `{"type":"object","properties":{
	"age":{"type":"integer"},"pin":{"type":"string","writeOnly":true},"password":{"type":"string"},
	"extra":{"type":"object"},"note":{"type":"string"}}}`

// accounts is a console with an R2 tool that notes the arguments of each write.
type accounts struct {
	fixture
	user   http.Header
	mu     sync.Mutex
	writes []string
}

func startAccounts(t *testing.T) *accounts {
	a := new(accounts)
	write := func(_ context.Context, arguments json.RawMessage) (any, error) {
		if strings.Contains(string(arguments), "taken") {
			return nil, &helve.Failure{Code: helve.CodeInvalidArguments, Problems: []helve.Problem{{Path: "/note", Message: "is in use"}}}
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		a.writes = append(a.writes, string(arguments))
		return "done", nil
	}
	tool := func(name string) helve.Tool {
		return expect.Must(helve.New(helve.Definition{Name: name, Risk: helve.R2, InputSchema: []byte(accountSchema)}, write))
	}
	a.fixture = start(t, Config{}, tool("add_account"), tool("add_other"))
	a.user = a.bearer("u17", access.User, "")
	return a
}

func (a *accounts) post(form url.Values) (page string) {
	return a.send(a.user, "POST /tools/add_account", form).Body.String()
}

var (
	hiddenInput = regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)"`)
	textArea    = regexp.MustCompile(`<textarea [^>]*name="([^"]*)"[^>]*>\n([^<]*)<`)
)

// sentBy returns the hidden inputs and text areas of a page, with some names and values set.
func sentBy(page string, pairs ...string) url.Values {
	form := url.Values{}
	for _, pattern := range []*regexp.Regexp{hiddenInput, textArea} {
		for _, m := range pattern.FindAllStringSubmatch(page, -1) {
			form.Add(html.UnescapeString(m[1]), html.UnescapeString(m[2]))
		}
	}
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	return form
}

func TestOneFormMakesOneWrite(t *testing.T) {
	a := startAccounts(t)
	fresh := func() url.Values {
		return sentBy(a.send(a.user, "GET /tools/add_account", nil).Body.String(), "arg.age", "1")
	}
	form := fresh()
	var clicks sync.WaitGroup
	locations := make([]string, 4)
	for i := range locations {
		clicks.Go(func() { locations[i] = a.send(a.user, "POST /tools/add_account", form).Header().Get("Location") })
	}
	clicks.Wait()
	locations = append(locations, a.send(a.user, "POST /tools/add_account", form).Header().Get("Location"))
	for _, location := range locations {
		expect.Contains(t, location, "/operations/")
		expect.Equal(t, location, locations[0])
	}

	form.Set("arg.age", "2") // as after going back
	a.post(form)
	a.post(fresh())
	expect.Equal(t, a.writes, []string{`{"age":1}`, `{"age":2}`, `{"age":1}`})
}

func TestAWriteThatItsToolRefusesComesBackToTheForm(t *testing.T) {
	a := startAccounts(t)
	page := a.post(url.Values{"once": {"1"}, "arg.note": {"taken"}, "arg.pin": {"open-sesame"}})
	expect.Contains(t, page, `id="problems-arg.note"`, "Is in use", "This try is recorded")
	a.post(sentBy(page, "arg.note", "free"))
	expect.Equal(t, a.writes, []string{`{"pin":"open-sesame","note":"free"}`})

	// Without a key, reloading that page would call again.
	expect.Equal(t, a.send(a.user, "POST /tools/add_account", url.Values{"arg.note": {"taken"}}).Code, http.StatusSeeOther)
}

func TestASecretIsKeptForItsOwnPlaceAlone(t *testing.T) {
	a := startAccounts(t)
	page := a.post(url.Values{"arg.age": {"old"}, "arg.pin": {"open-sesame"}, "arg.password": {"by-name"}})
	expect.Lacks(t, page, "open-sesame", "by-name")
	kept := sentBy(page).Get("kept.arg.pin")

	const lost = "no longer kept"
	expect.Contains(t, a.send(a.user, "POST /tools/add_other", sentBy(page)).Body.String(), lost)
	expect.Contains(t, a.send(a.bearer("u18", access.User, ""), "POST /tools/add_account", sentBy(page)).Body.String(), lost)
	expect.Contains(t, a.send(a.bearer("u17", access.User, ""), "POST /tools/add_account", sentBy(page)).Body.String(), lost)
	refused := a.post(sentBy(page, "kept.arg.password", kept))
	expect.Contains(t, refused, lost)
	expect.Contains(t, a.post(sentBy(refused)), lost) // a second click does not call without it either
	expect.Equal(t, len(a.writes), 0)

	a.post(sentBy(page))
	a.post(sentBy(page, "arg.pin", "other", "drop.arg.password", "on"))
	expect.Equal(t, a.writes, []string{`{"pin":"open-sesame","password":"by-name"}`, `{"pin":"other"}`})
}

func TestAKeptSecretExpires(t *testing.T) {
	keeper := secretKeeper{ctx: t.Context(), keys: ledger.Of(start(t, Config{}).Governor).Keys, now: time.Now()}
	sealed := keeper.seal("a", map[string]string{"b": "c"})
	keeper.now = keeper.now.Add(keptFor)
	expect.Equal(t, keeper.open("a", sealed)["b"], "c")
	keeper.now = keeper.now.Add(time.Second)
	expect.Equal(t, len(keeper.open("a", sealed)), 0)
}

func TestWrongJSONComesBackWithoutItsSecrets(t *testing.T) {
	a := startAccounts(t)
	page := a.post(url.Values{"json": {`{"pin": "open-sesame", "age": 1 2}`}, "arg.note": {"also typed"}})
	expect.Lacks(t, page, "open-sesame")
	expect.Contains(t, page, `id="problems-json"`, "also typed")
	expect.Equal(t, sentBy(page).Get("json"), `{"pin": "[secret 1]", "age": 1 2}`)
	expect.Contains(t, a.post(sentBy(page, "send", "json", "json", `{"note": "[secret 1]"}`)), "its mark has moved")
	a.post(sentBy(page, "send", "json", "json", `{"age":1,"pin":"[secret 1]"}`))

	page = a.post(url.Values{"arg.extra": {`{"api_key": "open-sesame", "n": }`}})
	expect.Lacks(t, page, "open-sesame")
	expect.Contains(t, page, `id="problems-arg.extra"`, "This is not JSON", "was not called")
	a.post(sentBy(page, "arg.extra", strings.Replace(sentBy(page).Get("arg.extra"), " }", "1}", 1)))
	expect.Equal(t, a.writes, []string{`{"age":1,"pin":"open-sesame"}`, `{"extra":{"api_key":"open-sesame","n":1}}`})
}

func TestASecretUnderAMisspelledKeyIsKeptUntilThatIsCorrected(t *testing.T) {
	for misspelled, key := range map[string]string{"pasword": "password", "pass": "password", "PIN": "pin", "pni": "pin"} {
		a := startAccounts(t)
		page := a.post(url.Values{"json": {`{"` + misspelled + `": "open-sesame", "noet": "hello", "age": "old"}`}})
		expect.Lacks(t, page, "open-sesame")
		expect.Contains(t, sentBy(page).Get("json"), "hello")
		expect.Contains(t, a.post(sentBy(page, "send", "json", "json", `{"note": "[secret 1]"}`)), "its mark has moved")
		a.post(sentBy(page, "send", "json", "json", `{"`+key+`": "[secret 1]"}`))
		expect.Equal(t, a.writes, []string{`{"` + key + `":"open-sesame"}`})
	}
}

func TestSecretsAreFoundInJSONThatDoesNotParse(t *testing.T) {
	for typed, want := range map[string]string{
		`{"pin":"a" "n":1}`:              `{"pin":MARK "n":1}`,
		`{pin: 'a, b', "n":1}`:           `{pin: MARK, "n":1}`,
		`{"pin" "a"}`:                    `{"pin" MARK}`,
		`{"pin":"a"b", "n":1}`:           `{"pin":MARK, "n":1}`,
		`{"pin":"a"}b"}`:                 `{"pin":MARK}`,
		`{"pin":"a`:                      `{"pin":MARK`,
		`{"n":"open, "pin":12}`:          `{"n":"open, "pin":MARK}`,
		`{"p\u0069n":["a","b"],}`:        `{"p\u0069n":MARK,}`,
		`{"pin":{"a":1 2,"b":"c"}}`:      `{"pin":MARK`,
		`{"a":[{"password":"x"}],"n":1}`: `{"a":[{"password":MARK}],"n":1}`,
		`{"kind":"pin" ,"pin":}`:         `{"kind":"pin" ,"pin":}`,
	} {
		shown, kept := hideSecrets(typed, findSecrets(typed, schemaKeys{secret: []string{"pin"}}))
		expect.Equal(t, shown, strings.Replace(want, "MARK", `"[secret 1]"`, 1))
		restored, isWhole := restoreSecrets(shown, kept, schemaKeys{})
		expect.Equal(t, []any{restored, isWhole}, []any{typed, true})
	}
}

func TestAMapOfSecretsIsHiddenWhole(t *testing.T) {
	const schema = `{"type":"object","properties":{"n":{"type":"integer"},
		"env":{"type":"object","additionalProperties":{"$ref":"#/$defs/hidden"}}},"$defs":{"hidden":{"writeOnly":true}}}`
	run := func(context.Context, json.RawMessage) (any, error) { return nil, nil }
	f := start(t, Config{}, expect.Must(helve.New(helve.Definition{Name: "run", Risk: helve.R1, InputSchema: []byte(schema)}, run)))
	for _, form := range []url.Values{{"arg.env": {`{"A":"open-sesame"}`}}, {"json": {`{"env":{"A":"open-sesame"},"n":"x"}`}}} {
		page := f.send(f.bearer("u17", access.User, ""), "POST /tools/run", form).Body.String()
		expect.Contains(t, page, "[secret 1]")
		expect.Lacks(t, page, "open-sesame")
	}
}
