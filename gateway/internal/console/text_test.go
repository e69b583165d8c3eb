package console

import (
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestOnlyWhatCouldHideTextGetsTheRedMark(t *testing.T) {
	const scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
	for name, c := range map[string]struct {
		text       string
		quiet, red int
	}{
		"white space":                 {"a\nb\tc\u00a0d\u202fe\r\n", 6, 0},
		"a carriage return alone":     {"a\rb", 0, 1},
		"a family":                    {"👨\u200d👩\u200d👧", 0, 0},
		"a skin tone":                 {"👩🏽\u200d💻", 0, 0},
		"a heart and a star":          {"❤\ufe0f⭐\ufe0f", 0, 0},
		"a keycap":                    {"1\ufe0f\u20e3", 0, 0},
		"flags":                       {"🇨🇭🏳\ufe0f\u200d🌈" + scotland, 0, 0},
		"a joiner between letters":    {"a\u200db", 0, 1},
		"a joiner that joins nothing": {"🍎\u200d🚗", 0, 1},
		"a joiner after an emoji":     {"👨\u200d👩\u200d👧\u200d", 0, 1},
		"a selector after a digit":    {"1\ufe0f", 0, 1},
		"a run of selectors":          {"❤\ufe0f\ufe0f\ufe01\U000e0100", 0, 3},
		"tags that are no flag":       {"🏴\U000e0068\U000e0069\U000e007f", 0, 3},
		"tags after a flag":           {scotland + "\U000e0068", 0, 1},
		"bidi controls":               {"\u202ea\u2066", 0, 2},
	} {
		shown := string(show(c.text))
		got := []any{name, strings.Count(shown, `<mark class="quiet"`), strings.Count(shown, "Hidden character")}
		expect.Equal(t, got, []any{name, c.quiet, c.red})
	}
}

func TestAnEmojiIsEditedAsText(t *testing.T) {
	expect.Equal(t, isTypable("❤\ufe0f\n"), true)
	expect.Equal(t, isTypable("a\ufe0f"), false)
}
