package plugin

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
)

// answer returns what the model gets of a result, with what a preview or an undo reads of it.
func (p reader) answer(result *mcp.CallToolResult, isRead bool) (any, error) {
	value, err := p.interpret(result, isRead)
	if err != nil {
		return nil, err
	}
	answer := accepted.Answer{Value: value}
	_, isJSON := value.(json.RawMessage)
	switch {
	case isJSON && len(result.Content) > 0:
		// The text is the structured content, with every digit of its numbers.
	case result.StructuredContent != nil:
		answer.Structured = p.structured(result.StructuredContent)
	case isRead && (len(result.Content) != 1 || slices.ContainsFunc(result.Content, isNotText)):
		answer.Unfit = "the plugin answered with neither one text nor structured content"
	}
	return answer, nil
}

func isNotText(c mcp.Content) bool {
	_, isText := c.(*mcp.TextContent)
	return !isText
}

// structured returns structured content without its secrets. A number that the SDK may have
// rounded becomes a text that ends in U+FFFD, which no undo will send.
func (p reader) structured(content any) *jsontree.Value {
	tree, _ := jsontree.FromAny(content) // it was JSON
	tree.Walk(func(v *jsontree.Value) {
		for i, m := range v.Members {
			v.Members[i].Key = p.scrub(m.Key)
		}
		if v.Is(jsontree.Number) && mayBeRounded(v.Text) {
			*v = *jsontree.NewString("about " + v.Text + "\uFFFD")
		}
		if scrubbed := p.scrub(v.Text); scrubbed != v.Text {
			*v = *jsontree.NewString(scrubbed)
		}
	})
	return tree
}

// mayBeRounded reports whether a number is too large for a float64 to hold all its digits.
func mayBeRounded(literal string) bool {
	number, _ := strconv.ParseFloat(literal, 64) // it was a float64
	return math.Abs(number) >= 1<<53
}
