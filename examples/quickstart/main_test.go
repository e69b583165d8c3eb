package main

import (
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func output(t *testing.T, file string) string {
	var out strings.Builder
	expect.OK(t, run(&out, []byte(file)))
	return out.String()
}

func TestItAnswersGoodSloppyAndWrongCalls(t *testing.T) {
	expect.Contains(t, output(t, string(sampleCalls)),
		"list_customers (R1): Lists the customers", `[{"id":1,"name":"Acme Tools"},{"id":3,"name":"Acme Foods"}]`,
		"repaired /limit", `"title":"Call back","priority":"high"}`, `/titel: unknown field; did you mean "title"?`, `did you mean "list_customers"?`)
}

func TestItReadsFilesAsEditorsSaveThem(t *testing.T) {
	clean := string(sampleCalls)
	expect.Equal(t, output(t, "\uFEFF"+strings.ReplaceAll(clean, "\n", "\r\n\r\n")), output(t, clean))
	expect.Equal(t, output(t, "["+strings.ReplaceAll(strings.TrimSpace(clean), "\n", ",")+"]"), output(t, clean))
}
