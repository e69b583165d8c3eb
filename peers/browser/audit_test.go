package browser

import (
	"context"
	"encoding/csv"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

const auditRows = ".list tbody tr"

// download returns the rows of the CSV that the page links to.
func (p person) download() [][]string {
	p.t.Helper()
	link := read[string](p, `document.querySelector("#export [href*=csv]").href`)
	client := http.Client{Transport: bearer(p.token("auditor", gateway.RoleAdmin))}
	response, err := client.Do(expect.Must(http.NewRequestWithContext(p.t.Context(), http.MethodGet, link, nil)))
	expect.OK(p.t, err)
	defer response.Body.Close()
	return expect.Must(csv.NewReader(response.Body).ReadAll())
}

func TestBrowserFiltersTheAuditLogAsPeopleType(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *site) {
		own := s.ask("create_followup", map[string]any{"customer_id": 1, "title": "Mine"})
		other := s.followUp("ann", "=HYPERLINK(1)", "Hers")
		expect.Must(s.gov.Deny(t.Context(), other, colleague, "Wrong customer. Do not repeat it"))
		user := s.signIn("u17", gateway.RoleUser, "/operations/"+own)
		user.click("[action$=deny] button")

		p := s.signIn("ops-lead", gateway.RoleAdmin, "/audit", "/audit?since=yesterday")
		p.typeInto("[name=outcome]", "Denied ")
		p.typeInto("[name=tool]", " Create_FollowUp")
		p.click(".filters[role=search] button")
		p.counts(auditRows, 2)

		p.open("/audit?actor=U17+&tool=create_followup")
		p.counts(auditRows, 2)
		by := read[[]string](p, `[...document.querySelectorAll(".by")].map(cell => cell.innerText.replace(/\s+/g, " ").split(" via")[0])`)
		expect.Equal(t, by, []string{"u17", "Agent of u17"})
		p.click(".list a.badge")
		p.counts(auditRows, 1)

		// Kim has only decided, so no record is for them.
		p.open("/audit?actor=KIM")
		p.counts(auditRows, 1)
		p.sees(auditRows, "Wrong customer. Do not repeat it")
		p.open("/audit?actor=Agent+of+u17&outcome=Pending")
		p.counts(auditRows, 1)

		now := time.Now().UTC()
		for query, want := range map[string]int{
			"since=" + now.Add(-time.Hour).Format(time.DateOnly) + "&until=" + now.Format(time.DateOnly): 2,
			"since=" + url.QueryEscape(now.Add(time.Hour).Format("2006-01-02 15:04")):                    0,
			"until=" + now.AddDate(0, 0, -2).Format(time.DateOnly):                                       0,
		} {
			p.open("/audit?user=ann&" + query)
			p.counts(auditRows, want)
			expect.Equal(t, len(p.download()), 1+want)
		}
		p.open("/audit?user=ann")
		expect.Contains(t, strings.Join(p.download()[1], ","), ",'=HYPERLINK(1),")

		p.open("/audit?since=yesterday")
		p.sees("#problem", "write a date or a time")
	})
}

func TestBrowserShowsARetryAsOne(t *testing.T) {
	var tries atomic.Int64
	def := helve.Definition{Name: "set_plan", Risk: helve.R3, Idempotent: true}
	tool := expect.Must(helve.Func(def, func(context.Context, noArguments) (string, error) {
		if tries.Add(1)%2 == 1 {
			return "", context.DeadlineExceeded
		}
		return "set", nil
	}))
	onEachDatabase(t, func(t *testing.T, s *site) {
		id := s.ask("set_plan", map[string]any{})
		expect.Must(s.gov.Approve(t.Context(), id, colleague))
		expect.Equal(t, s.state(id), govern.Succeeded)

		p := s.signIn("ops-lead", gateway.RoleAdmin, "/audit?outcome=To+be+retried")
		badges := read[[]string](p, `[...document.querySelectorAll(".list a.badge")].map(badge => badge.innerText + " " + badge.matches(".good"))`)
		expect.Equal(t, badges, []string{"To be retried false", "Approved true"})
		p.open("/operations/" + id)
		p.sees(".timeline", "To be retried")
	}, tool)
}

func TestBrowserNamesADamagedRecord(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *site) {
		s.crowd(3)
		expect.Must(s.gov.Verify(t.Context()))
		db := dbtest.Connect(t, s.database)
		expect.Must(db.ExecContext(t.Context(), "UPDATE helve_audit SET at = 9000000000000000000 WHERE seq = 3"))
		if !strings.Contains(s.database, "://") { // only SQLite lets text into a column of numbers
			expect.Must(db.ExecContext(t.Context(), "UPDATE helve_audit SET at = 'last week' WHERE seq = 3"))
		}

		p := s.signIn("ops-lead", gateway.RoleAdmin, "/audit")
		p.sees(".damaged", "Record 3 is damaged")
		rows := p.download()
		expect.Equal(t, []string{rows[3][0], rows[3][1], rows[3][len(rows[3])-1], rows[4][0]}, []string{"3", "", "true", "4"})
		p.click("#verify button")
		p.sees("#verdict", "from record 3 on")
		p.open("/overview")
		p.sees("#outcomes", "Waiting for approval")
		p.sees("#outcomes", "Record pruned or damaged")
	})
}
