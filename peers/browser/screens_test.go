package browser

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/helve/helve/internal/testkit/expect"
)

const (
	desktopWidth = 1280
	phoneWidth   = 375
	screenHeight = 860
)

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

// fitsEveryScreen checks that the page, and each of its links and controls, fits a wide screen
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
		if crowded := read[string](p, crowdedControls); crowded != "" {
			p.t.Errorf("on the page %s, at a width of %d, these have no room: %s", name, screen.width, crowded)
		}
	}
}

// crowdedControls is JavaScript that names the controls, and the links of the navigation, which
// leave the screen or are too narrow to use. Those need not widen the page.
const crowdedControls = `[...document.querySelectorAll(".side nav a, .button, button:not([aria-hidden]), input, select")].filter(control => {
	const box = control.getBoundingClientRect()
	const isField = control.matches("input, select")
	const least = control.matches("[type=checkbox], [type=radio]") ? 12 : isField ? 80 : 40
	const isCut = !isField && control.scrollWidth > control.clientWidth
	return control.checkVisibility() && (box.left < 0 || box.right > innerWidth || box.width < least || isCut)
}).map(control => control.name || control.innerText || control.type).join(", ")`

// screenshot saves the whole page as name.png, if HELVE_SCREENSHOTS names a directory.
func (p person) screenshot(name string) {
	p.t.Helper()
	if os.Getenv("HELVE_SCREENSHOTS") == "" {
		return
	}
	size := read[[]int64](p, "[innerWidth, document.documentElement.scrollHeight]")
	p.do(chromedp.EmulateViewport(size[0], size[1]))
	defer p.resize(size[0])
	p.save(name, expect.Must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot())))
}

// save writes a picture as name.png, if HELVE_SCREENSHOTS names a directory.
func (p person) save(name string, picture []byte) {
	p.t.Helper()
	if dir := os.Getenv("HELVE_SCREENSHOTS"); dir != "" {
		expect.OK(p.t, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
	}
}
