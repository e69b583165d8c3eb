package browser

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestBrowserMarksInRedOnlyWhatCouldHideText(t *testing.T) {
	s := newSite(t)
	const title = "Call\u00a0Ann ❤\ufe0f 👩\u200d💻\nthen\tpay\u200d\u202e"
	id := s.ask("create_followup", map[string]any{"customer_id": 1, "title": title})
	p := s.signIn("u17", gateway.RoleUser, "/operations/"+id)

	// The marks are grouped by the color that they are drawn in.
	const marks = `Object.values(Object.groupBy(document.querySelectorAll(".arguments mark"), mark => getComputedStyle(mark).backgroundColor))
		.map(group => group.map(mark => mark.innerText).join(" "))`
	expect.Equal(t, expect.Must(chromedp.Run(p.ctx, chromedp.Evaluate[[]string](marks))), []string{`nbsp \n \t`, "U+200D U+202E"})
	p.fitsEveryScreen("marks")
}
