package browser

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

// browserTimeout only keeps a failing test from hanging.
const browserTimeout = 8 * time.Minute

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
