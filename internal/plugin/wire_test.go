package plugin

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/secret"
	"github.com/helve/helve/internal/testkit/expect"
)

// decode takes a call's result the way that it goes through the SDK.
func decode(t *testing.T, text string) (result, error) {
	var message struct{ Result mcp.CallToolResult }
	expect.OK(t, json.Unmarshal(forSDK([]byte(`{"result":`+text+`}`)), &message))
	p := &Plugin{scrub: secret.NewScrubber("hunter22")}
	return p.readerFor().readResult(&message.Result)
}

func TestAPictureIsNoSubject(t *testing.T) {
	picture := expect.Must(decode(t, `{"content":[{"type":"image","data":"AA==","mimeType":"image/png"}]}`))
	expect.Contains(t, expect.Must(picture.answer(true)).(accepted.Answer).Unfit, "neither")
}

func TestAResultThatMayBeAnErrorIsNoSuccess(t *testing.T) {
	_, err := decode(t, `{"content":[],"isError":"true"}`)
	expect.Error(t, err, "whether the call succeeded")
}

func TestAnUnfinishedCallIsNoSuccess(t *testing.T) {
	for _, text := range []string{
		`{"resultType":"input_required","content":[],"requestState":"s"}`,
		`{"resultType":"task","content":[]}`,
		`{"resultType":"task","task":{"status":"working"}}`,
	} {
		_, err := decode(t, text)
		expect.Error(t, err, "whether the call succeeded")
	}
}

func TestAResultThatWasNotSetAsideIsRead(t *testing.T) {
	p := &Plugin{scrub: secret.NewScrubber()}
	r := expect.Must(p.readerFor().readResult(&mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: "no"}}}))
	_, err := r.answer(false)
	expect.Error(t, err, "no")
}

func FuzzResult(f *testing.F) {
	f.Add(`[{"type":"text","text":"1","annotations":{"priority":"x"}},{"type":"resource","resource":{"blob":"AA=="}},7]`, `{"result":[1]}`)
	f.Fuzz(func(t *testing.T, content, structured string) {
		if !json.Valid([]byte(content)) || !json.Valid([]byte(structured)) || len(content+structured) > 5000 {
			return
		}
		r := expect.Must(decode(t, `{"content":`+content+`,"structuredContent":`+structured+`}`))
		expect.Must(r.answer(true))
	})
}

// FuzzEvents checks that a stream is the same after a second pass, so that none is split or joined wrongly.
func FuzzEvents(f *testing.F) {
	f.Add(": hi\r\n\r\nid: 1\ndata:{\"id\":1,\r\ndata: \"result\":{\"content\":[]}}\n\ndata: unfinished")
	f.Fuzz(func(t *testing.T, stream string) {
		pass := func(text string) string {
			return string(expect.Must(io.ReadAll(bodyForSDK(strings.NewReader(text), "text/event-stream"))))
		}
		once := pass(stream)
		if !strings.Contains(once, `"tools"`) { // a list loses its warnings the second time
			expect.Equal(t, pass(once), once)
		}
	})
}
