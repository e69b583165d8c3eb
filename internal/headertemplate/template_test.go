package headertemplate

import (
	"testing"

	"golang.org/x/net/http/httpguts"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestOnlyPlaceholdersAreFilled(t *testing.T) {
	ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: "{principal.attributes.a.b}", Attributes: map[string]string{"a.b": "é"}})
	for template, want := range map[string]string{
		`{"team":"{principal.attributes.a.b}"}`:    `{"team":"é"}`,
		"{principal.id}!":                          "{principal.attributes.a.b}!",
		"{principal} {id} {principal.attributes.}": "{principal} {id} {principal.attributes.}",
	} {
		expect.Equal(t, expect.Must(Fill(ctx, "X", template)), want)
		expect.Equal(t, Is(template), template != want)
	}
}

func TestSlipsAreFound(t *testing.T) {
	for _, slip := range []string{"{principal.name}", "{Principal.ID}", "{ principal.id }", "{principal.attribute.team}", "${principal.id}", "{{principal.id}}"} {
		expect.Equal(t, Slips("user={principal.id}; "+slip), []string{slip})
	}
	expect.Equal(t, len(Slips(`{"principal":{principal.id}} {principal.attributes.a} {id}`)), 0)
}

func FuzzFill(f *testing.F) {
	f.Add("u={principal.id};{principal.attributes.team}", "ann", "a\r\nb")
	f.Add("{principal.id}", "ann\x7f", "")
	f.Fuzz(func(t *testing.T, template, id, team string) {
		ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: id, Attributes: map[string]string{"team": team}})
		filled, err := Fill(ctx, "X", template)
		if err == nil && httpguts.ValidHeaderFieldValue(template) && !httpguts.ValidHeaderFieldValue(filled) {
			t.Fatalf("no header can hold %q", filled)
		}
	})
}
