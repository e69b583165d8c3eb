package slack

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestTextCanNeitherMentionNorLink(t *testing.T) {
	for text, want := range map[string]string{
		"<!channel> & <@U1>":       "&lt;!channel&gt; &amp; &lt;[@]U1&gt;",
		"@here in #general":        "[@]here in [#]general",
		"https://example.com/a":    "https[:]//example[.]com/a",
		"mailto:ann@example。com":   "mailto[:]ann[@]example[。]com",
		"two\nlines\u202e":         "two lines\ufffd",
		`Fix #7. Pay: {"n":12.50}`: `Fix #7. Pay: {"n":12.50}`,
	} {
		expect.Equal(t, inert(text, maxSection), want)
	}
}

func TestALongLineLeavesRoomForTheOthers(t *testing.T) {
	m := New(strings.Repeat("é", 200), "summary")
	m.Section(strings.Repeat("<", 5000), "last")
	m.Link("https://helve.test/operations/1", "Open")
	section := m.Blocks[1].Text.Text
	expect.Equal(t, len(m.Blocks[0].Text.Text) <= maxHeader && len(section) <= maxSection, true)
	expect.Contains(t, section, "&lt;…\nlast")
	expect.Equal(t, m.Blocks[2].Text.Text, "<https://helve.test/operations/1|Open>")
}

func FuzzInert(f *testing.F) {
	f.Add("<a|b> x.com @here s3://b &&&", uint8(200))
	f.Add("ééé&&&", uint8(12))
	active := regexp.MustCompile(`[<>&\n]|://|@\pL|\.\pL`)
	entities := strings.NewReplacer("&amp;", "_", "&lt;", "_", "&gt;", "_")
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		got := inert(text, int(limit))
		if len(got) > int(limit) || !utf8.ValidString(got) || active.MatchString(entities.Replace(got)) {
			t.Errorf("got %q", got)
		}
	})
}
