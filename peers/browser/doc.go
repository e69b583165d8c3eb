// Package browser tests the gateway's console in Chromium. The tests are skipped
// unless HELVE_CHROMIUM names the binary.
//
// A test calls newSite (site_test.go) for a gateway with a connected agent, and
// site.signIn (person_test.go) for each person who uses the console:
//
//	s := newSite(t)
//	s.ask("create_followup", map[string]any{"customer_id": 1, "title": "Call back"})
//	p := s.signIn("u17", gateway.RoleUser, "/")
//	p.press("[action$=approve] button")
//	p.sees(".outcome", "Succeeded")
//
// reading_test.go has the ways to wait for what a page shows, and screens_test.go checks
// and pictures a page at each size.
//
// teams_test.go runs the helve command instead, with a Gitea at which people sign in.
package browser
