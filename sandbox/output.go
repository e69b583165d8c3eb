package sandbox

import (
	"context"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/helve/helve"
)

// output keeps the start of both streams, and reports it as progress.
type output struct {
	stdout, stderr stream
}

func newOutput(ctx context.Context, limit int) *output {
	var mu sync.Mutex // the streams share one count, which must only grow
	done := 0
	report := func(text []byte) {
		mu.Lock()
		defer mu.Unlock()
		done += len(text)
		helve.ReportProgress(ctx, helve.Progress{Done: float64(done), Message: readable(text)})
	}
	return &output{stream{limit: limit, report: report}, stream{limit: limit, report: report}}
}

func (o *output) result(code int) *result {
	return &result{
		ExitCode:  code,
		Stdout:    o.stdout.text(),
		Stderr:    o.stderr.text(),
		Truncated: o.stdout.truncated || o.stderr.truncated,
	}
}

type stream struct {
	limit     int
	report    func([]byte)
	kept      []byte
	reported  int
	truncated bool
}

// Write drops what is over the limit, so that a talkative command can still finish.
func (s *stream) Write(data []byte) (int, error) {
	room := min(len(data), s.limit-len(s.kept))
	s.kept = append(s.kept, data[:room]...)
	s.truncated = s.truncated || room < len(data)
	if end := wholeRunes(s.kept); end > s.reported {
		s.report(s.kept[s.reported:end])
		s.reported = end
	}
	return len(data), nil
}

func (s *stream) text() string {
	if s.truncated {
		return readable(s.kept[:s.reported])
	}
	return readable(s.kept)
}

// wholeRunes returns the length of data without a last character that is cut short.
func wholeRunes(data []byte) int {
	for i := len(data) - 1; i >= max(len(data)-utf8.UTFMax, 0); i-- {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return i
		}
	}
	return len(data)
}

func readable(data []byte) string { return strings.ToValidUTF8(string(data), "\uFFFD") }
