package govern_test

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestCSVHoldsNoFormula(t *testing.T) {
	r := open(t, dbtest.SQLite(t))
	for detail, want := range map[string]string{
		"=1+1":               "'=1+1",
		"+1":                 "'+1",
		"-2+3":               "'-2+3",
		"@SUM(A1)":           "'@SUM(A1)",
		" \u00a0=1":          "' \u00a0=1",
		"＝1":                 "'＝1",
		"a;=1;-1":            "a;'=1;'-1",
		"a\n=1":              "a\n'=1",
		"a\n\n=1":            "a\n\n'=1",
		"a;\t =1":            "a;\t' =1",
		"\t=1":               "\t'=1",
		"a;\"=1":             "a;'\"=1",
		"1+1, \"so\" to say": "1+1, \"so\" to say",
	} {
		expect.OK(t, r.Note(r.ctx, dave, detail))
		var out strings.Builder
		expect.OK(t, r.ExportCSV(r.ctx, &out, govern.RecordFilter{}))
		rows := expect.Must(csv.NewReader(strings.NewReader(out.String())).ReadAll())
		expect.Equal(t, []string{rows[0][12], rows[len(rows)-1][12]}, []string{"detail", want})
	}
}

func TestRecordsArePickedByActorAndTime(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database)
		withProvider := map[string]string{govern.Via: "oidc"}
		for _, by := range []helve.Principal{
			{ID: "zoë"},
			{ID: "zoë", Attributes: withProvider},
			{ID: "zoë", Attributes: withProvider, Roles: []string{govern.RoleAgent}},
			{ID: "zoë2"},
		} {
			expect.OK(t, r.Note(r.ctx, by, ""))
		}
		expect.Equal(t, r.trail(govern.RecordFilter{Actor: "zoë"}), []string{"note ok zoë", "note ok zoë via oidc", "note ok zoë via oidc as agent"})
		expect.Equal(t, r.trail(govern.RecordFilter{Actor: "zoë via oidc"}), []string{"note ok zoë via oidc"})
		expect.Equal(t, len(r.trail(govern.RecordFilter{Actor: "zo%"})), 0)

		last := expect.Must(r.Records(r.ctx, govern.RecordFilter{}))[0].At
		expect.Equal(t, r.trail(govern.RecordFilter{Since: last, Until: last.Add(time.Microsecond), Actor: "zoë2"}), []string{"note ok zoë2"})
		expect.Equal(t, len(r.trail(govern.RecordFilter{Until: last, Actor: "zoë2"})), 0)
		expect.Equal(t, len(r.trail(govern.RecordFilter{Until: time.Unix(0, 0)})), 0)
	})
}
