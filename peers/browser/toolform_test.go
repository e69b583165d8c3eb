package browser

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/expect"
)

const bookingSchema = `{"type":"object","required":["guest"],"properties":{
	"guest":{"type":"string","maxLength":40,"description":"The name on the booking."},
	"password":{"type":"string","writeOnly":true},
	"day":{"type":"string","format":"date"},
	"arrives_at":{"type":"string","format":"date-time"},
	"notes":{"type":"string"},
	"table":{"type":["integer","null"]},
	"address":{"type":"object","required":["city"],"properties":{"city":{"type":"string"},"zip":{"type":"string"}}},
	"dishes":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"count":{"type":"integer","minimum":1}}}},
	"tags":{"type":"array","items":{"type":"string"}},
	"payment":{"oneOf":[
		{"type":"object","required":["kind"],"properties":{"kind":{"const":"card"},"holder":{"type":"string"}}},
		{"type":"object","required":["kind"],"properties":{"kind":{"const":"invoice"},"days":{"enum":[14,30]}}}]},
	"extra":{"type":"object"}}}`

// bookingTool returns an R2 tool, and the arguments of its writes as they happen.
func bookingTool(takes time.Duration) (helve.Tool, chan string) {
	writes := make(chan string, 10)
	book := func(_ context.Context, arguments json.RawMessage) (any, error) {
		time.Sleep(takes)
		writes <- string(arguments)
		return "Booked", nil
	}
	def := helve.Definition{Name: "book_table", Description: "Books a table.", Risk: helve.R2, InputSchema: []byte(bookingSchema)}
	return expect.Must(helve.New(def, book)), writes
}

func named(name string) string { return fmt.Sprintf("[name='%s']", name) }

// setInput gives an input a value without typing, for those whose keys depend on the locale.
func (p person) setInput(name, value string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`(document.querySelector(%q).value = %q) || true`, named(name), value))
}

// seesProblem waits for the problem that describes an input.
func (p person) seesProblem(name, text string) {
	p.t.Helper()
	id := fmt.Sprintf(`document.querySelector(%q).getAttribute("aria-describedby")`, named(name))
	p.until(fmt.Sprintf(`document.getElementById(%s).innerText.includes(%q)`, id, text))
}

func TestBrowserFillsInAndCorrectsTheToolFormWithoutScript(t *testing.T) {
	tool, writes := bookingTool(0)
	p := newSite(t, tool).signIn("u17", gateway.RoleUser, "/tools/book_table")
	expect.Must(chromedp.Call(p.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))

	p.typeInto(named("arg.password"), "open-sesame")
	p.setInput("arg.day", "2027-03-01")
	p.setInput("arg.arrives_at", "2027-03-01T19:30")
	p.sees("label:has([type=datetime-local])", "UTC")
	p.setInput("arg.notes", "\nBy the window")
	p.press(named("null.arg.table"))
	p.typeInto(named("arg/address/zip"), "3011")
	for i, dish := range []string{"Soup", "Rösti"} {
		p.click("[name=add][value='arg.dishes']")
		name := fmt.Sprintf("arg/dishes/%d/name", i+1)
		p.until(fmt.Sprintf("document.activeElement.name == %q", name))
		p.typeInto(named(name), dish)
	}
	p.click("[name=remove][value='arg/dishes/1']")
	p.click("[name=add][value='arg.tags']")
	p.typeInto(named("arg/tags/1"), "birthday")
	p.typeInto(named("arg/dishes/2/count"), "0")
	p.press("[value='arg/payment/1']")
	p.until(`!document.querySelector("[name='arg/payment/0/holder']").checkVisibility()`)
	p.setInput("arg/payment/1/days", "30")
	p.typeInto(named("arg.extra"), `{"vip": tru`)
	p.until(`!document.querySelector("#result, .problems")`)

	p.click("#try .primary")
	p.seesProblem("arg.extra", "This is not JSON")
	p.until(`document.querySelector("[name='arg.extra']").value == '{"vip": tru'`)
	p.setInput("arg.extra", `{"vip": true}`)
	p.click("#try .primary")
	p.seesProblem("arg.guest", "Missing")
	p.seesProblem("arg/address/city", "Missing")
	p.seesProblem("arg/dishes/2/count", "1")
	p.sees(".kept", "is kept")
	p.until(`!document.documentElement.outerHTML.includes("open-sesame")`)
	p.fitsEveryScreen("tool-form")

	p.typeInto(named("arg/address/city"), "Bern")
	p.setInput("arg/dishes/2/count", "2")
	p.typeInto(named("arg.guest"), "Ann\r") // Enter calls the tool, and removes no item
	p.sees(".card .badges", "Succeeded")
	expect.JSON(t, json.RawMessage(<-writes), `{"guest":"Ann","password":"open-sesame","day":"2027-03-01",
		"arrives_at":"2027-03-01T19:30:00Z","notes":"\nBy the window","table":null,"address":{"city":"Bern","zip":"3011"},
		"dishes":[{"name":"Rösti","count":2}],"tags":["birthday"],"payment":{"kind":"invoice","days":30},"extra":{"vip":true}}`)
}

func TestBrowserKeepsWrongJSONAndItsPassword(t *testing.T) {
	tool, writes := bookingTool(0)
	onEachDatabase(t, func(t *testing.T, s *site) {
		p := s.signIn("u17", gateway.RoleUser, "/tools/book_table")
		p.press("#as-json summary")
		p.typeInto(named("json"), `{"pasword": "open-sesame", "guest": `)
		p.click("#as-json button")
		p.seesProblem("json", "JSON")
		p.until(`document.querySelector("[name=json]").value == '{"pasword": "[secret 1]", "guest": '`)
		p.until(`!document.documentElement.outerHTML.includes("open-sesame")`)
		p.fitsEveryScreen("tool-json")
		p.setInput("json", `{"password": "[secret 1]", "guest": "Ann"}`)
		p.click("#as-json button")
		p.sees(".card .badges", "Succeeded")
		expect.JSON(t, json.RawMessage(<-writes), `{"password":"open-sesame","guest":"Ann"}`)
	}, tool)
}

func TestBrowserMakesOneWriteOfADoubleClick(t *testing.T) {
	tool, writes := bookingTool(0)
	onEachDatabase(t, func(t *testing.T, s *site) {
		p := s.signIn("u17", gateway.RoleUser, "/tools/book_table")
		p.typeInto(named("arg.guest"), "Ann")
		// The first click is a request whose answer is dropped, so the form stays until its write has
		// ended. A second click that came any sooner would join the running write, even with no key.
		p.until(`window.clicked ||= fetch(location.href, {method: "POST", body: new URLSearchParams(new FormData(document.forms.try))})`)
		<-writes
		p.click("#try .primary")
		p.sees(".card .badges", "Succeeded")
		p.sees(".timeline", "Repeated")
		p.until(`!document.querySelector(".notice.bad")`)
		expect.Equal(t, len(writes), 0)

		p.until(`history.back() || true`)
		p.until(`document.forms.try`)
		p.setInput("arg.guest", "Bob")
		p.click("#try .primary")
		p.sees(".card", "Bob")
		expect.JSON(t, json.RawMessage(<-writes), `{"guest":"Bob"}`)
	}, tool)
}

func TestBrowserShowsNoErrorForASecondClickOnASlowWrite(t *testing.T) {
	tool, writes := bookingTool(time.Second)
	onEachDatabase(t, func(t *testing.T, s *site) {
		p := s.signIn("u17", gateway.RoleUser, "/tools/book_table")
		p.typeInto(named("arg.guest"), "Ann")
		p.until(`[0, 200].map(delay => setTimeout(() => document.querySelector("#try .primary").click(), delay))`)
		p.sees(".card .badges", "Succeeded")
		p.sees(".timeline", "Repeated")
		p.until(`!document.querySelector(".notice.bad")`)
		expect.Equal(t, len(writes), 1)
		<-writes
	}, tool)
}

func TestBrowserShowsTheImagesAndJSONOfAResult(t *testing.T) {
	picture := image.NewPaletted(image.Rect(0, 0, 480, 120), color.Palette{color.RGBA{R: 40, G: 120, B: 200, A: 255}})
	var encoded bytes.Buffer
	expect.OK(t, png.Encode(&encoded, picture))
	draw := func(context.Context, json.RawMessage) (any, error) {
		return []helve.Content{
			{Text: `{"title":"Sales","points":[1,2]}`},
			{Kind: helve.KindImage, MIMEType: "image/png", Data: encoded.Bytes()},
			{Kind: helve.KindImage, MIMEType: "image/svg+xml", Data: []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`)},
		}, nil
	}
	s := newSite(t,
		expect.Must(helve.New(helve.Definition{Name: "view_chart", Risk: helve.R1}, draw)),
		expect.Must(helve.New(helve.Definition{Name: "save_chart", Risk: helve.R2}, draw)))
	p := s.signIn("u17", gateway.RoleUser, "/tools")
	for _, tool := range []string{"view_chart", "save_chart"} {
		p.open("/tools/" + tool)
		p.click("#try .primary")
		p.sees("main pre", "{\n  \"title\": \"Sales\",\n")
		p.until(`[...document.querySelectorAll("main img")].map(image => image.naturalWidth).join() == "480"`)
		p.fitsEveryScreen(tool)
	}
}
