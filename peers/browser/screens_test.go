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
		if crowded := read[string](p, crowdedLinks); crowded != "" {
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

// screenshot saves the whole page as name.png, if HELVE_SCREENSHOTS names a directory.
func (p person) screenshot(name string) {
	p.t.Helper()
	dir := os.Getenv("HELVE_SCREENSHOTS")
	if dir == "" {
		return
	}
	size := read[[]int64](p, "[innerWidth, document.documentElement.scrollHeight]")
	p.do(chromedp.EmulateViewport(size[0], size[1]))
	defer p.resize(size[0])
	picture := expect.Must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot()))
	expect.OK(p.t, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
}
