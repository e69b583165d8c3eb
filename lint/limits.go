package lint

import (
	"fmt"
	"strings"

	"github.com/helve/helve"
)

// wholeList stands in for the tool of a finding that is about them all.
const wholeList = "(all tools)"

// maxToolBytes is about 8,000 tokens, in every request.
const maxToolBytes = 32 << 10

func tooLarge(size int) string {
	if size <= maxToolBytes {
		return ""
	}
	const message = "it adds %d KiB to every request, about %d tokens; set shape on its source, or use helve.WithShaping, to list it in outline"
	return fmt.Sprintf(message, size>>10, size/4)
}

// toolLimits say how many tools a request to each model API can have.
var toolLimits = []struct {
	api  string
	most int
}{{"OpenAI", 128}, {"Gemini", 512}, {"Anthropic", 10_000}}

func tooMany(tools []helve.Definition) string {
	var exceeded []string
	for _, limit := range toolLimits {
		if len(tools) > limit.most {
			exceeded = append(exceeded, fmt.Sprintf("%s takes %d", limit.api, limit.most))
		}
	}
	if exceeded == nil {
		return ""
	}
	return fmt.Sprintf("there are %d, and %s; select fewer, or disclose them through search", len(tools), strings.Join(exceeded, " and "))
}
