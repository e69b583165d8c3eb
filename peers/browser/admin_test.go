//go:build linux

package browser

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

const shopDescription = `{"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": {
	"/orders": {"get": {"operationId": "listOrders", "responses": {}}},
	"/salaries": {"get": {"operationId": "listSalaries", "responses": {}}},
	"/secrets": {"get": {"operationId": "listSecrets", "responses": {}}},
	"/refunds": {"post": {"operationId": "refund", "parameters": [{"name": "cents", "in": "query", "schema": {"type": "integer"}}], "responses": {}}},
	"/database": {"delete": {"operationId": "dropDatabase", "summary": "Drops it all.", "responses": {}}}}}`

const shopConfig = `
sources:
  - {name: shop, openapi: shop.json, base_url: BACKEND}
  - {name: depot, openapi: BACKEND/missing.json}
tools:
  "*drop_database": {risk: R5}
rules:
  - {when: 'tool.name.endsWith("list_salaries")', risk: R4}
  - {when: 'tool.name.endsWith("list_secrets")', deny: true}
  - {when: 'tool.name.endsWith("refund") && args.cents > 10000', risk: R4, reason: it is large}
`

func TestBrowserShowsAnAdminWhatIsInForce(t *testing.T) {
	needChromium(t)
	backend := rig.Backend(t, func(rig.Request) int { return http.StatusNotFound })
	config := strings.ReplaceAll(shopConfig, "BACKEND", backend) + "database: '" + dbtest.SQLite(t) + "'\n"
	files := rig.NewSiteOf(t, rig.Current(t), map[string]string{"helve.yaml": config, "shop.json": shopDescription})
	s := &site{t: t, url: files.Serve().URL()}
	p := s.startBrowser("/tools")
	p.open("/tools")
	p.typeInto("#token", files.Token("root", "admin"))
	p.click("main button")

	row := func(tool string) string { return "tr:has([href$=" + tool + "])" }
	p.sees(row("list_salaries"), "R4")
	p.sees(row("list_salaries"), "Raised from R1 by a rule")
	p.sees(row("list_secrets"), "Denied by a rule")
	p.sees(row("refund"), "Some calls are R4")
	expect.Lacks(t, read[string](p, `document.querySelector("`+row("list_orders")+`").innerText`), "rule")
	p.fitsEveryScreen("tools-with-rules")
	p.click(row("refund") + " a")
	p.sees("#rules", "args.cents > 10000")
	p.counts(".rule", 1)

	p.open("/tools?select=risk=R3")
	p.counts("tbody tr", 1)
	p.click("#forbidden")
	p.sees("#forbidden", "drop_database")
	p.sees("#sources", "404 Not Found")

	// The inbox tells of a broken file without being loaded again.
	p.open("/")
	p.sees("#down", "depot")
	expect.OK(t, os.WriteFile(files.Config(), []byte(strings.Replace(config, "deny: true", "denny: true", 1)), 0o600))
	p.sees("#broken", "helve.yaml:9")
	for _, path := range []string{"/operations", "/tools", "/people", "/overview", "/audit", "/status"} {
		p.open(path)
		p.sees("#broken", "no change to it is in force")
	}
	p.fitsEveryScreen("status-broken")

	expect.OK(t, os.WriteFile(files.Config(), []byte(config), 0o600))
	isRecorded := func() bool {
		log, _ := files.Run("audit", "export", "--outcome", "reloaded")
		return log != ""
	}
	expect.Equal(t, rig.Eventually(time.Minute, isRecorded), true)
	p.open("/audit")
	p.counts("#broken", 0)
	p.sees(".list", "Not reloaded")
}
