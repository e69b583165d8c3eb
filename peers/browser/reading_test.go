package browser

import (
	"fmt"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/helve/helve/internal/testkit/expect"
)

// waitTimeout only keeps a failing test from hanging.
const waitTimeout = 30 * time.Second

// read returns the value of a JavaScript expression.
func read[T any](p person, expression string) T {
	p.t.Helper()
	return expect.Must(chromedp.Run(p.ctx, chromedp.Evaluate[T](expression)))
}

// counts waits until so many elements match the selector.
func (p person) counts(selector string, n int) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelectorAll(%q).length == %d`, selector, n))
}

// sees waits until the first element that matches the selector contains the text.
func (p person) sees(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector(%q)?.innerText.includes(%q)`, selector, text))
}

// until waits for a JavaScript expression to be true on a page that has loaded.
func (p person) until(expression string) {
	p.t.Helper()
	condition := `document.readyState == "complete" && !!(` + expression + `)`
	deadline := time.Now().Add(waitTimeout)
	for time.Now().Before(deadline) {
		// Evaluation fails while one page replaces another, so an error means "not yet".
		holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool](condition))
		if holds {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	p.t.Fatalf("%s never held (%v) on:\n%s", expression, err, text)
}
