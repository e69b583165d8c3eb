package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/lint"
)

func TestALargeToolAndALongListAreWarnings(t *testing.T) {
	var tools []helve.Definition
	for i := range 513 {
		tools = append(tools, helve.Definition{Name: fmt.Sprint("t", i), Description: fmt.Sprint("d", i), InputSchema: []byte(`{"type":"object"}`)})
	}
	expect.Equal(t, lint.Check(tools[:128]).Findings, nil)
	tools[0].Description = strings.Repeat("x", 40<<10)
	findings := lint.Check(tools).Findings
	expect.Contains(t, fmt.Sprint(findings), "t0: it adds 40 KiB", "there are 513, and OpenAI takes 128 and Gemini takes 512;")
	expect.Equal(t, []bool{findings[0].IsError(), findings[1].IsError()}, []bool{false, false})
}

func TestAnAliasAndAFormerNameBreakNothing(t *testing.T) {
	const schema = `{"type":"object","properties":{"$top":{"description":"How many."},"tags[]":{}},"required":["$top"]}`
	before := []helve.Definition{{Name: "then", InputSchema: []byte(schema)}}
	listed := helvemcp.Tool(helve.Definition{Name: "now", FormerName: "then", InputSchema: []byte(schema)})
	after := expect.Must(lint.Parse([]byte("[" + expect.Text(listed) + "]")))
	expect.Equal(t, fmt.Sprint(lint.Diff(before, after)), "[safe: then: it is now listed as now, and still answers to this name]")
}
