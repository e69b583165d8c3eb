package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/expect"
)

// These limits only keep a failing test from hanging.
const (
	browserTimeout = 8 * time.Minute
	waitTimeout    = 30 * time.Second
)

const (
	desktopWidth = 1280
	phoneWidth   = 375
	screenHeight = 860
)

// person is someone who uses a site's console, in a browser of their own.
type person struct {
	*site
	ctx context.Context // carries the browser's tab
}

// signIn starts a browser, opens the path, and fills in the sign-in form that it gets.
// See startBrowser for refusedAt.
func (s *site) signIn(user string, role gateway.Role, path string, refusedAt ...string) person {
	s.t.Helper()
	p := s.startBrowser(append(refusedAt, path)...)
	p.open(path)
	p.typeInto("#token", s.token(user, role))
	p.click("main button")
	p.sees(".who", user)
	return p
}

// startBrowser returns a person with a tab in a new Chromium. Any error or warning in the
// browser's log fails the test, except a refusal, such as a 401, at one of the given paths.
func (s *site) startBrowser(refusedAt ...string) person {
	t := s.t
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(os.Getenv("HELVE_CHROMIUM")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		// Headless Chromium otherwise reports that it has no mouse, and hover styles do not apply.
		chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2"),
	})
	// The test's context ends before its cleanup, which is too early to close the tab in order.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), browserTimeout)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)

	messages := chromedp.Console(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			isProblem := m.Type == "error" || m.Type == "warning" || m.IsException()
			isExpected := strings.Contains(m.Text, "status of 40") && slices.ContainsFunc(refusedAt, func(path string) bool {
				return isAt(strings.TrimPrefix(m.URL, s.url), path)
			})
			if isProblem && !isExpected {
				t.Errorf("the browser complained at %s: %s", m.URL, m.Text)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		cancel()
		<-done
	})
	p := person{site: s, ctx: ctx}
	p.resize(desktopWidth)
	return p
}

// isAt reports whether an address is a path, or starts with one that ends in a star.
func isAt(address, path string) bool {
	start, isOpen := strings.CutSuffix(path, "*")
	return address == path || isOpen && strings.HasPrefix(address, start)
}

// do runs chromedp actions, for what the other methods do not cover.
func (p person) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	expect.OK(p.t, chromedp.Do(p.ctx, steps...))
}

func (p person) open(path string) {
	p.t.Helper()
	p.do(chromedp.Navigate(p.url + path))
}

func (p person) resize(width int64) {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(width, screenHeight))
}

// preferColors sets the color scheme to "light" or "dark".
func (p person) preferColors(scheme string) {
	p.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	expect.OK(p.t, err)
}

func (p person) typeInto(selector, text string) {
	p.t.Helper()
	p.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (p person) moveMouse(x, y float64) {
	p.t.Helper()
	p.do(chromedp.MouseEvent("mouseMoved", x, y))
}

// click clicks a link or button, and waits for the page that it loads. It then moves
// the mouse away, because the console keeps a card that is under the mouse.
func (p person) click(selector string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector(%q) && !document.querySelector(".settling")`, selector))
	_, err := chromedp.RunResponse(p.ctx, chromedp.Click(chromedp.CSS(selector)))
	expect.OK(p.t, err)
	p.moveMouse(1, 1)
}

// press clicks something that loads no page, such as a decision in the inbox.
func (p person) press(selector string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector(%q) && !document.querySelector(".settling")`, selector))
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// spot is a place on the screen.
type spot struct{ X, Y float64 }

// pointAt rests the mouse on the middle of an element, and returns where that is.
func (p person) pointAt(selector string) spot {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector(%q) && !document.querySelector(".settling")`, selector))
	at := read[spot](p, fmt.Sprintf(`(element => {
		element.scrollIntoView({block: "nearest"})
		const box = element.getBoundingClientRect()
		return {X: box.x + box.width/2, Y: box.y + box.height/2}
	})(document.querySelector(%q))`, selector))
	p.moveMouse(at.X, at.Y)
	return at
}

// clickAt clicks whatever is at a place now, and does not wait.
func (p person) clickAt(at spot) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(at.X, at.Y))
}

// types presses keys, wherever the focus is.
func (p person) types(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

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

// fitsEveryScreen checks that the page, and each link of its navigation, fits a wide screen
// and a phone. It takes a screenshot of each, and leaves the screen wide and light.
func (p person) fitsEveryScreen(name string) {
	p.t.Helper()
	screens := []struct {
		name, colors string
		width        int64
	}{
		{"phone-dark", "dark", phoneWidth},
		{"phone", "light", phoneWidth},
		{"dark", "dark", desktopWidth},
		{"light", "light", desktopWidth},
	}
	for _, screen := range screens {
		p.preferColors(screen.colors)
		p.resize(screen.width)
		p.until(fmt.Sprintf(`document.querySelector("h1") && document.documentElement.scrollWidth <= %d`, screen.width))
		p.screenshot(name + "-" + screen.name)
		if crowded := expect.Must(chromedp.Run(p.ctx, chromedp.Evaluate[string](crowdedLinks))); crowded != "" {
			p.t.Errorf("on the page %s, at a width of %d, these links have no room: %s", name, screen.width, crowded)
		}
	}
}

// crowdedLinks is JavaScript that names the links of the navigation which leave the screen,
// or are too narrow for a finger. The bar is fixed, so these do not widen the page.
const crowdedLinks = `[...document.querySelectorAll(".side nav a")].filter(link => {
	const box = link.getBoundingClientRect()
	return box.right > innerWidth || box.width < 40 || link.scrollWidth > link.clientWidth
}).map(link => link.innerText).join(", ")`

// screenshot saves the page as name.png, if HELVE_SCREENSHOTS names a directory.
func (p person) screenshot(name string) {
	p.t.Helper()
	dir := os.Getenv("HELVE_SCREENSHOTS")
	if dir == "" {
		return
	}
	picture := expect.Must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot()))
	expect.OK(p.t, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
}
