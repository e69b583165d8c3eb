package selector

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestTermsAndValuesAreLimited(t *testing.T) {
	expect.Must(Parse(strings.Repeat("a,", maxTerms-1) + "a"))
	_, err := Parse(strings.Repeat("a,", maxTerms) + "a")
	expect.Error(t, err, "too many terms", "100")

	full := "a in (" + strings.Repeat("1,", maxValues-1) + "1)"
	expect.Must(Parse(full))
	_, err = Parse(full + ",b=1")
	expect.Error(t, err, "too many values", "1000")
}

func TestAListOfNumbersMatchesHoweverTheyAreWritten(t *testing.T) {
	s := expect.Must(Parse("n in (x,1e1,0.50)"))
	for text, want := range map[json.Number]bool{"10": true, "0.5": true, "5": false} {
		expect.Equal(t, s.Matches("tool", "R1", map[string]any{"n": text}), want)
	}
}

func BenchmarkTheLongestListOn10000Tools(b *testing.B) {
	var values []string
	for i := range maxValues {
		values = append(values, fmt.Sprint(1000+i))
	}
	text := "priority in (" + strings.Join(values, ",") + ")"
	metadata := map[string]any{"priority": 5}
	for b.Loop() {
		s := expect.Must(Parse(text))
		for range 10_000 {
			s.Matches("tool", "R1", metadata)
		}
	}
}
