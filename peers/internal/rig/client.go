//go:build linux

package rig

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// Client is one caller of a gateway, with one connection. Unlike an http.Client it never
// repeats a request by itself, and it leaves more of the processors to the gateway.
type Client struct {
	gateway *Gateway
	timeout time.Duration
	conn    net.Conn
	reader  *bufio.Reader
}

// ErrNotSent is the error of a request that cannot have reached the gateway.
var ErrNotSent = errors.New("the request was not sent")

// Answer is the gateway's answer to a call or a decision.
type Answer struct {
	Status    int
	Failure   struct{ Code, Message string }
	Operation Operation
}

// Operation has what tests need of an operation.
type Operation struct {
	ID, State, Conversation string
	Approvals               []struct{ By string }
}

// Call is a call of one of the backend's tools.
type Call struct {
	Tool string
	// Name is the thing's name. It is also sent as the conversation, by which the
	// call's operation can be found when no answer came.
	Name           string
	IdempotencyKey string
	// More has further arguments, each after a comma: `,"text":"a"`.
	More string
}

// Client returns a client that waits so long for each answer.
func (g *Gateway) Client(timeout time.Duration) *Client { return &Client{gateway: g, timeout: timeout} }

// Close closes the connection. The next request opens another.
func (c *Client) Close() {
	if c.conn != nil {
		c.conn.Close()
		c.conn = nil
	}
}

// Call makes a call. An error means that no answer came.
func (c *Client) Call(token string, call Call) (Answer, error) {
	headers := "Helve-Conversation: " + call.Name + "\r\n"
	if call.IdempotencyKey != "" {
		headers += "Idempotency-Key: " + call.IdempotencyKey + "\r\n"
	}
	return c.call(token, call.Tool, headers, fmt.Appendf(nil, `{"name":%q%s}`, call.Name, call.More))
}

// ReadOverMCP calls the backend's read through /mcp, as a client of 2025-11-25 does.
func (c *Client) ReadOverMCP(token, name string) error {
	const headers = "Accept: application/json, text/event-stream\r\nMcp-Protocol-Version: 2025-11-25\r\n"
	request := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{"name":%q}}}`, Read, name)
	status, body, err := c.send(http.MethodPost, "/mcp", token, headers, request)
	if err != nil {
		return err
	}
	var response struct {
		Result struct{ StructuredContent struct{ ID string } }
	}
	_ = json.Unmarshal(bytes.TrimPrefix(body, []byte("event: message\ndata: ")), &response) // a failure leaves the id empty
	if response.Result.StructuredContent.ID != name {
		return &StatusError{Status: status, Body: string(body)}
	}
	return nil
}

// WaitAsAgent calls get_operation_outcome, with the longest wait that it allows.
func (c *Client) WaitAsAgent(token, id string) (Answer, error) {
	return c.call(token, "get_operation_outcome", "", fmt.Appendf(nil, `{"id":%q,"wait_seconds":50}`, id))
}

func (c *Client) call(token, tool, headers string, arguments []byte) (answer Answer, _ error) {
	status, body, err := c.send(http.MethodPost, "/v1/tools/"+tool+"/call", token, headers, arguments)
	if err != nil {
		return answer, err
	}
	answer.Status = status
	err = json.Unmarshal(body, &answer)
	return answer, err
}

// Decide approves, denies or undoes an operation. An error means that no answer came.
func (c *Client) Decide(token, id, verb string) (answer Answer, _ error) {
	status, body, err := c.send(http.MethodPost, "/v1/operations/"+id+"/"+verb, token, "", nil)
	if err != nil {
		return answer, err
	}
	answer.Status = status
	if status == http.StatusOK {
		err = json.Unmarshal(body, &answer.Operation)
	} else {
		err = json.Unmarshal(body, &answer)
	}
	return answer, err
}

// StatusError is an answer to [Client.Get] other than 200.
type StatusError struct {
	Status int
	Body   string
}

func (e *StatusError) Error() string { return fmt.Sprintf("status %d: %.300s", e.Status, e.Body) }

// Get reads the JSON at a path into a value.
func (c *Client) Get(token, path string, into any) error {
	status, body, err := c.send(http.MethodGet, path, token, "", nil)
	if err != nil {
		return err
	}
	if status != http.StatusOK {
		return &StatusError{status, string(body)}
	}
	return json.Unmarshal(body, into)
}

// Post sends JSON to a path, and returns the answer whatever its status is.
func (c *Client) Post(token, path, body string) (status int, answer []byte, _ error) {
	return c.send(http.MethodPost, path, token, "", []byte(body))
}

// Operations returns all the operations that a query such as "state=pending" picks.
func (c *Client) Operations(token, query string) (all []Operation, _ error) {
	cursor := ""
	for {
		var page struct {
			Operations []Operation
			Next       string
		}
		if err := c.Get(token, "/v1/operations?limit=1000&cursor="+cursor+"&"+query, &page); err != nil {
			return nil, err
		}
		all = append(all, page.Operations...)
		if page.Next == "" {
			return all, nil
		}
		cursor = page.Next
	}
}

// Await polls an operation until it has a state, for as long as the client waits for an answer.
func (c *Client) Await(token, id, state string) error {
	var op Operation
	var err error
	reached := Eventually(c.timeout, func() bool {
		err = c.Get(token, "/v1/operations/"+id, &op)
		return err == nil && op.State == state
	})
	if !reached {
		return errors.Join(fmt.Errorf("operation %s is %q, and has not become %s", id, op.State, state), err)
	}
	return nil
}

// Want returns a check that a request was answered with a status:
//
//	id, err := rig.Want(http.StatusAccepted)(client.Call(token, call))
func Want(status int) func(Answer, error) (operation string, _ error) {
	return func(answer Answer, err error) (string, error) {
		if err == nil && answer.Status != status {
			err = fmt.Errorf("status %d, not %d: %.300s", answer.Status, status, answer.Failure.Message)
		}
		return answer.Operation.ID, err
	}
}

func (c *Client) send(method, path, token, headers string, body []byte) (status int, _ []byte, err error) {
	if err := c.connect(); err != nil {
		return 0, nil, errors.Join(ErrNotSent, err)
	}
	c.gateway.inFlight.Add(1)
	defer c.gateway.inFlight.Add(-1)
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	if err := c.conn.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, nil, err
	}
	head := fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n%s\r\n",
		method, path, c.conn.RemoteAddr(), token, len(body), headers)
	request := net.Buffers{head, body}
	// A gateway may refuse a large body without reading it, so an answer can follow an error.
	_, _ = request.WriteTo(c.conn)
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if response.Close {
		c.Close()
	}
	return response.StatusCode, text, err
}

func (c *Client) connect() error {
	if c.conn != nil {
		return nil
	}
	p := c.gateway.process.Load()
	if p.hasExited() { // its port may be another program's by now
		return errors.New("the gateway has exited")
	}
	conn, err := net.DialTimeout("tcp", p.address, c.timeout)
	if err != nil {
		return err
	}
	c.conn = conn
	c.reader = bufio.NewReader(conn)
	return nil
}
