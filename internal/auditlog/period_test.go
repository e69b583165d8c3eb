package auditlog

import (
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestAPeriodIncludesAllThatItsEndNames(t *testing.T) {
	for until, want := range map[string]string{
		"2026-03-01":                "2026-03-02T00:00:00Z",
		" 2026-03-01 09:30 ":        "2026-03-01T09:31:00Z",
		"2026-03-01 09:30:05 UTC":   "2026-03-01T09:30:06Z",
		"2026-03-01T09:30:05+02:00": "2026-03-01T07:30:06Z",
		"2026-03-01T09:30:05.5Z":    "2026-03-01T09:30:05.500001Z",
	} {
		_, end, err := ParsePeriod("2026-03-01", until)
		expect.OK(t, err)
		expect.Equal(t, end.UTC().Format(time.RFC3339Nano), want)
	}
}

func FuzzParsePeriod(f *testing.F) {
	f.Add("2026-03-01", "2026-03-01 09:30:05 UTC")
	f.Add("", "2026-03-01T09:30+02:00")
	f.Fuzz(func(t *testing.T, since, until string) {
		start, end, err := ParsePeriod(since, until)
		if err == nil && !end.IsZero() && !start.Before(end) {
			t.Errorf("%q to %q is accepted, and holds no time", since, until)
		}
	})
}

func TestAPercentileIsAValueThatWasSeen(t *testing.T) {
	var d Durations
	expect.Equal(t, d.Percentile(50), 0)
	for n := range time.Duration(20) {
		d = append(d, n+1)
	}
	expect.Equal(t, []time.Duration{d.Percentile(50), d.Percentile(95), d.Percentile(99)}, []time.Duration{10, 19, 20})
}
