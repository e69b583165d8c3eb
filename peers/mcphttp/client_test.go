package mcphttp

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

const (
	withSessions = "2025-11-25"
	sessionless  = "2026-07-28"
)

// client sends prepared text and decodes nothing, so that the time is the server's.
type client struct {
	server *httptest.Server
	header http.Header
	params string
	id     atomic.Int64
}

func connect(tb testing.TB, handler http.Handler, revision, tool string, args []byte) *client {
	const peer = `{"name":"peer","version":"1"}`
	c := &client{server: httptest.NewServer(handler), params: fmt.Sprintf(`"name":%q,"arguments":%s`, tool, args)}
	tb.Cleanup(c.server.Close)
	c.server.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 64
	c.header = http.Header{
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {revision},
	}
	if revision == sessionless {
		c.header.Set("Mcp-Method", "tools/call")
		c.header.Set("Mcp-Name", tool)
		c.params += fmt.Sprintf(`,"_meta":{"%[1]sprotocolVersion":%[2]q,"%[1]sclientCapabilities":{},"%[1]sclientInfo":%[3]s}`,
			"io.modelcontextprotocol/", revision, peer)
		return c
	}
	_, header, err := c.post(fmt.Appendf(nil,
		`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":%s}}`, revision, peer))
	expect.OK(tb, err)
	c.header.Set("Mcp-Session-Id", header.Get("Mcp-Session-Id"))
	_, _, err = c.post([]byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	expect.OK(tb, err)
	return c
}

// call returns the JSON-RPC response, whether it came as JSON or as an event.
func (c *client) call() ([]byte, error) {
	body, _, err := c.post(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{%s}}`, c.id.Add(1), c.params))
	return bytes.TrimPrefix(body, []byte("event: message\ndata: ")), err
}

func (c *client) post(message []byte) ([]byte, http.Header, error) {
	req := expect.Must(http.NewRequest(http.MethodPost, c.server.URL+"/mcp", bytes.NewReader(message)))
	req.Header = c.header
	res, err := c.server.Client().Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if res.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s", res.Status, body)
	}
	return body, res.Header, err
}
