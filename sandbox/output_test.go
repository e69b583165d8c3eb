package sandbox

import (
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestOnlyWholeTextIsFitForAnUndo(t *testing.T) {
	tests := []struct {
		name, stdout string
		code         int
		isRead       bool
		unfit        string
	}{
		{"an empty file", "", 0, true, ""},
		{"a failed read", "", 1, true, "exited with 1"},
		{"a failed write", "", 2, false, "exited with 2"},
		{"a long read", "12345", 0, true, "cut short"},
		{"bytes", "\xff", 0, true, "not UTF-8"},
		{"a talkative write", "12345", 0, false, ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			out := newOutput(t.Context(), 4)
			expect.Must(out.stdout.Write([]byte(test.stdout)))
			answer := out.answer(test.code, test.isRead)
			expect.Equal(t, answer.Unfit == "", test.unfit == "")
			expect.Contains(t, answer.Unfit, test.unfit)
		})
	}
}
