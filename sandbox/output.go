package sandbox

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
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

// answer returns the result, and says how far a preview or an undo can rely on it.
func (o *output) answer(code int, isRead bool) accepted.Answer {
	ended := o.result(code)
	answer := accepted.Answer{Value: ended}
	switch {
	case code != 0:
		answer.Unfit = fmt.Sprintf("the command exited with %d, and stderr %.300q", code, ended.Stderr)
	case ended.Truncated && isRead:
		answer.Unfit = "the command's output was cut short; raise its max_output_bytes"
	case !utf8.Valid(o.stdout.kept) && isRead:
		answer.Unfit = "the command's output is not UTF-8 text"
	case ended.Truncated:
		// The write has worked, even as an undo. But no undo may be made from a part of its output.
		answer.Structured = jsontree.NewObject().Set("exit_code", jsontree.NewInt(code))
	}
	return answer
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
