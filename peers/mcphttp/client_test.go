package mcphttp

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// mode is a way to speak MCP over HTTP.
type mode struct {
	name, revision string
	hasSession     bool
}

const newest = "2026-07-28"

var modes = []mode{
	{"2026-07-28", newest, false},
	{"2025-11-25", "2025-11-25", false},
	{"session", "2025-11-25", true},
}

// client repeats one call. It writes prepared text to a socket and decodes nothing, so that
// the time is the server's: net/http's client costs more than some of the servers do.
type client struct {
	tb      testing.TB
	address string
	header  string // lines that each end in CRLF
	params  string
	lastID  atomic.Int64
}

func newClient(tb testing.TB, handler http.Handler, m mode, tool string, args []byte) *client {
	const peer = `{"name":"peer","version":"1"}`
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	c := &client{tb: tb, address: server.Listener.Addr().String(), params: fmt.Sprintf(`"name":%q,"arguments":%s`, tool, args)}
	c.header = "Host: " + c.address + "\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n" +
		"Mcp-Protocol-Version: " + m.revision + "\r\n"
	if m.revision == newest {
		c.header += "Mcp-Method: tools/call\r\nMcp-Name: " + tool + "\r\n"
		c.params += fmt.Sprintf(`,"_meta":{"%[1]sprotocolVersion":%[2]q,"%[1]sclientCapabilities":{},"%[1]sclientInfo":%[3]s}`,
			"io.modelcontextprotocol/", m.revision, peer)
	}
	if m.hasSession {
		conn := c.dial()
		expect.Must(conn.post(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"`, m.revision, `","capabilities":{},"clientInfo":`, peer, `}}`))
		c.header += "Mcp-Session-Id: " + conn.session + "\r\n"
		expect.Must(conn.post(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	}
	return c
}

// connection carries one request at a time.
type connection struct {
	*client
	socket        net.Conn
	reader        *bufio.Reader
	request, body []byte
	session       string // the last that a response named
}

func (c *client) dial() *connection {
	socket := expect.Must(net.Dial("tcp", c.address))
	c.tb.Cleanup(func() { socket.Close() })
	return &connection{client: c, socket: socket, reader: bufio.NewReaderSize(socket, 64<<10)}
}

// call returns the JSON-RPC response, whether it came as JSON or as an event.
func (c *connection) call() ([]byte, error) {
	id := strconv.FormatInt(c.lastID.Add(1), 10)
	body, err := c.post(`{"jsonrpc":"2.0","id":`, id, `,"method":"tools/call","params":{`, c.params, `}}`)
	return bytes.TrimPrefix(body, []byte("event: message\ndata: ")), err
}

// post sends the parts as one body. What it returns is good until the next request.
func (c *connection) post(parts ...string) ([]byte, error) {
	length := 0
	for _, part := range parts {
		length += len(part)
	}
	c.request = append(append(c.request[:0], "POST /mcp HTTP/1.1\r\n"...), c.header...)
	c.request = strconv.AppendInt(append(c.request, "Content-Length: "...), int64(length), 10)
	c.request = append(c.request, "\r\n\r\n"...)
	for _, part := range parts {
		c.request = append(c.request, part...)
	}
	if _, err := c.socket.Write(c.request); err != nil {
		return nil, err
	}

	c.body = c.body[:0]
	length, err := c.readHeader()
	if err != nil {
		return nil, err
	}
	if length >= 0 {
		err = c.readBody(length)
	} else {
		err = c.readChunks()
	}
	return c.body, err
}

// readHeader returns the length of the body, or -1 if that comes in chunks.
func (c *connection) readHeader() (length int, _ error) {
	length = -1
	for {
		line, err := c.readLine()
		if err != nil || len(line) == 0 {
			return length, err
		}
		if value, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length = expect.Must(strconv.Atoi(string(value)))
		}
		if value, ok := bytes.CutPrefix(line, []byte("Mcp-Session-Id: ")); ok {
			c.session = string(value)
		}
	}
}

func (c *connection) readLine() ([]byte, error) {
	line, err := c.reader.ReadSlice('\n')
	return bytes.TrimSpace(line), err
}

func (c *connection) readBody(length int) error {
	start := len(c.body)
	c.body = slices.Grow(c.body, length)[:start+length]
	_, err := io.ReadFull(c.reader, c.body[start:])
	return err
}

func (c *connection) readChunks() error {
	for {
		line, err := c.readLine()
		if err != nil {
			return err
		}
		length := int(expect.Must(strconv.ParseInt(string(line), 16, 32)))
		if err := c.readBody(length); err != nil {
			return err
		}
		if _, err := c.readLine(); err != nil || length == 0 {
			return err
		}
	}
}
