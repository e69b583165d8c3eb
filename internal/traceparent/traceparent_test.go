package traceparent

import (
	"regexp"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

const (
	ids   = "-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"
	valid = "00" + ids
)

func TestOnlyAValidOneIsCarried(t *testing.T) {
	for text, want := range map[string]string{
		valid:                  valid,
		"01" + ids + "-more":   valid,
		"":                     "",
		valid + "-more":        "",
		valid + "\n":           "",
		"ff" + ids:             "",
		strings.ToUpper(valid): "",
		"00-00000000000000000000000000000000-00f067aa0ba902b7-01": "",
		"00-4bf92f3577b34da6a3ce929d0e0e4736-0000000000000000-01": "",
	} {
		expect.Equal(t, From(With(t.Context(), text)), want)
	}
}

func TestOneThatIsNotValidLeavesTheEarlierOne(t *testing.T) {
	ctx := With(t.Context(), valid)
	expect.Equal(t, From(With(ctx, "nonsense")), valid)
}

func FuzzWith(f *testing.F) {
	f.Add(valid)
	f.Add("01" + ids + "-more")
	safe := regexp.MustCompile(`^(00-[0-9a-f-]{52})?$`)
	f.Fuzz(func(t *testing.T, text string) {
		kept := From(With(t.Context(), text))
		expect.Equal(t, safe.MatchString(kept), true)
		expect.Equal(t, normalize(kept), kept)
	})
}
