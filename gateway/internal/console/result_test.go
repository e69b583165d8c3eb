package console

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestJSONIsIndentedEvenIfLongOrCut(t *testing.T) {
	const whole = `{"a":[1,{},[]],"b":"x,\"{ y"}`
	expect.Equal(t, layOut(whole), indent(whole))
	expect.Equal(t, layOut(whole+"\nA note, {too}."), indent(whole)+"\nA note, {too}.")

	long := "[" + strings.Repeat(`{"n":1},`, 1000)
	start := "[" + strings.Repeat("\n  {\n    \"n\": 1\n  },", 1000)
	expect.Equal(t, layOut(long+"2]"), start+"\n  2\n]")
	expect.Equal(t, layOut(long+`"cut, he`), start+"\n  \"cut, he")
	expect.Equal(t, layOut(long+"\n[Truncated: a, b]"), start+"\n[Truncated: a, b]")

	for _, prose := range []string{"", "a, b", "[image: image/png, 3 bytes]", "[1, 2] are the sources", "{not, JSON}"} {
		expect.Equal(t, layOut(prose), prose)
	}
	if deep := strings.Repeat("[", 5000); len(layOut(deep)) > 40*len(deep) {
		t.Error("the indentation of deep nesting has no limit")
	}
}

func TestOnlyRasterImagesAreShown(t *testing.T) {
	const png, svg = "\x89PNG\r\n\x1a\nrest", `<svg xmlns="http://www.w3.org/2000/svg"/>`
	draw := func(context.Context, json.RawMessage) (any, error) {
		return []helve.Content{
			{Kind: helve.KindImage, MIMEType: "image/svg+xml", Data: []byte(svg)},
			{Kind: helve.KindImage, MIMEType: "image/png", Data: []byte(png)},
			{Kind: helve.KindImage, MIMEType: "image/png", Data: []byte("<html><b>no image</b>")},
		}, nil
	}
	f := start(t, Config{},
		expect.Must(helve.New(helve.Definition{Name: "view", Risk: helve.R1}, draw)),
		expect.Must(helve.New(helve.Definition{Name: "draw", Risk: helve.R2}, draw)))
	user := f.bearer("u17", access.User, "")

	w := f.send(user, "POST /tools/view", nil)
	expect.Equal(t, strings.Count(w.Body.String(), `src="data:`), 1)
	expect.Contains(t, w.Body.String(), `src="data:image/png;base64,iVBOR`, "[image: image/svg+xml")
	expect.Contains(t, w.Header().Get("Content-Security-Policy"), "img-src 'self' data:;")
	expect.Equal(t, f.send(user, "POST /tools/read_note", nil).Header().Get("Content-Security-Policy"), contentPolicy)

	path := f.send(user, "POST /tools/draw", nil).Header().Get("Location")
	page := f.send(user, "GET "+path, nil).Body.String()
	expect.Contains(t, page, path+"/images/1")
	expect.Equal(t, strings.Count(page, "/images/"), 1)
	w = f.send(user, "GET "+path+"/images/1", nil)
	expect.Equal(t, []string{w.Header().Get("Content-Type"), w.Body.String()}, []string{"image/png", png})
	for _, part := range []string{"0", "2", "3", "-1", "x"} {
		expect.Equal(t, f.send(user, "GET "+path+"/images/"+part, nil).Code, http.StatusNotFound)
	}
	expect.Equal(t, f.send(f.bearer("u18", access.User, ""), "GET "+path+"/images/1", nil).Code, http.StatusNotFound)
}

func TestStructuredOutputIsShownBesideTheText(t *testing.T) {
	report := func(context.Context, json.RawMessage) (any, error) {
		return accepted.Answer{Value: "Sunny", Beside: accepted.Beside{Structured: jsontree.MustParse(`{"degrees":21}`)}}, nil
	}
	f := start(t, Config{}, expect.Must(helve.New(helve.Definition{Name: "weather", Risk: helve.R1}, report)))
	body := f.send(f.bearer("u17", access.User, ""), "POST /tools/weather", nil).Body.String()
	expect.Contains(t, body, "Sunny", "Structured output", "{\n  &#34;degrees&#34;: 21\n}")
}
