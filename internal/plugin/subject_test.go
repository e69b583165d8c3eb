package plugin

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/secret"
	"github.com/helve/helve/internal/testkit/expect"
)

// answerTo returns the answer to a read whose result the SDK has decoded from some JSON.
func answerTo(t *testing.T, text string) accepted.Answer {
	var result mcp.CallToolResult
	expect.OK(t, json.Unmarshal([]byte(text), &result))
	p := &Plugin{scrub: secret.NewScrubber("hunter22")}
	return expect.Must(p.readerFor().answer(&result, true)).(accepted.Answer)
}

func TestStructuredContentIsKeptWithoutSecretsOrRoundedNumbers(t *testing.T) {
	answer := answerTo(t, `{"content":[{"type":"text","text":"Found."}],"structuredContent":{"n":7,"id":9007199254740993,"note":"is hunter22"}}`)
	expect.Equal(t, answer.Value, any("Found."))
	expect.Equal(t, answer.Structured.Get("n").String(), "7")
	expect.Equal(t, answer.Structured.Get("note").Str(), "is "+secret.Masked)
	expect.Equal(t, change.IsIntact(answer.Structured.Get("id")), false)
}

func TestATextThatIsTheStructuredContentKeepsItsDigits(t *testing.T) {
	answer := answerTo(t, `{"content":[{"type":"text","text":"{\"id\":9007199254740993}"}],"structuredContent":{"id":9007199254740993}}`)
	expect.Equal(t, answer.Value, any(json.RawMessage(`{"id":9007199254740993}`)))
	expect.Equal(t, answer.Structured == nil, true)
}

func TestAPictureIsNoSubject(t *testing.T) {
	expect.Contains(t, answerTo(t, `{"content":[{"type":"image","data":"AA==","mimeType":"image/png"}]}`).Unfit, "neither")
}
