package browser

import (
	"context"
	"fmt"

	"github.com/chromedp/chromedp"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/expect"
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
	return s.signInWith(gateway.Token{User: user, Role: role}, path, refusedAt...)
}

// signInWith is signIn for a token that has more than a user and a role.
func (s *site) signInWith(token gateway.Token, path string, refusedAt ...string) person {
	s.t.Helper()
	p := s.startBrowser(append(refusedAt, path)...)
	p.open(path)
	p.typeInto("#token", expect.Must(s.gw.CreateToken(s.t.Context(), token)))
	p.click("main button")
	p.sees(".who", token.User)
	return p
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
