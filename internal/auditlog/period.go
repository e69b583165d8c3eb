package auditlog

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// timeForms are the ways to write an end of a period, each with the span that it names.
var timeForms = []struct {
	layout string
	span   time.Duration
}{
	{time.DateOnly, 24 * time.Hour},
	{"2006-01-02T15:04", time.Minute},
	{"2006-01-02T15:04Z07:00", time.Minute},
	{"2006-01-02T15:04:05", time.Second},
	{time.RFC3339, time.Second},
}

// ParsePeriod reads the two ends of a period as people write them. Either can be empty, and
// is then the zero time. The period includes all of the day, minute or second that until names,
// so end is the first time after it.
func ParsePeriod(since, until string) (start, end time.Time, _ error) {
	start, _, err := parseTime("its start", since)
	if err != nil {
		return start, end, err
	}
	last, span, err := parseTime("its end", until)
	if err != nil {
		return start, end, err
	}
	end = last.Add(span)
	if !end.IsZero() && !start.Before(end) {
		return start, end, errors.New("the period ends before it begins")
	}
	return start, end, nil
}

func parseTime(name, text string) (_ time.Time, span time.Duration, _ error) {
	// The console shows a time as "2026-03-01 09:30:00 UTC", and someone may paste that.
	plain := strings.Replace(strings.TrimSuffix(strings.TrimSpace(text), " UTC"), " ", "T", 1)
	if plain == "" {
		return time.Time{}, 0, nil
	}
	for _, form := range timeForms {
		t, err := time.Parse(form.layout, plain)
		switch {
		case err != nil:
		case strings.Contains(plain, "."):
			return t, time.Microsecond, nil // which is as fine as a record's time
		default:
			return t, form.span, nil
		}
	}
	return time.Time{}, 0, fmt.Errorf("the period has %.40q as %s; write a date or a time, as in 2026-03-01 or 2026-03-01T09:30:00Z", text, name)
}
