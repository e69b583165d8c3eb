package gateway_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

// pipes is a listener whose connections have no buffer, so that a write waits for its reader.
type pipes struct {
	accepted chan net.Conn
	close    func()
}

func newPipes() *pipes {
	accepted := make(chan net.Conn)
	return &pipes{accepted, sync.OnceFunc(func() { close(accepted) })}
}

func (p *pipes) Accept() (net.Conn, error) {
	conn, isOpen := <-p.accepted
	if !isOpen {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (p *pipes) Close() error {
	p.close()
	return nil
}

func (p *pipes) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

func (p *pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p.accepted <- far
	return near, nil
}

// withEachProtocol runs a test on a fake clock, for HTTP/1.1 and HTTP/2. get serves a handler, and asks it once.
func withEachProtocol(t *testing.T, test func(t *testing.T, get func(http.HandlerFunc) io.Reader)) {
	for _, name := range []string{"HTTP/1.1", "HTTP/2.0"} {
		var protocols http.Protocols
		protocols.SetHTTP1(name == "HTTP/1.1")
		protocols.SetUnencryptedHTTP2(name == "HTTP/2.0")
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				test(t, func(handler http.HandlerFunc) io.Reader {
					listener := newPipes()
					server := gateway.NewServer(handler)
					server.Protocols = &protocols
					go func() { _ = server.Serve(listener) }()
					window := &http.HTTP2Config{MaxReceiveBufferPerStream: 64 << 10}
					transport := &http.Transport{DialContext: listener.dial, Protocols: &protocols, HTTP2: window}
					response, err := (&http.Client{Transport: transport}).Get("http://pipe/")
					expect.OK(t, err)
					expect.Equal(t, response.Proto, name)
					t.Cleanup(func() {
						response.Body.Close()
						server.Close()
					})
					return response.Body
				})
			})
		})
	}
}

func TestAClientThatStopsReadingIsDroppedAfterAMinute(t *testing.T) {
	withEachProtocol(t, func(t *testing.T, get func(http.HandlerFunc) io.Reader) {
		start := time.Now()
		dropped := make(chan time.Duration, 1)
		get(func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write(make([]byte, 1<<20))
			<-r.Context().Done()
			dropped <- time.Since(start)
		})
		expect.Equal(t, <-dropped, time.Minute)
	})
}

func TestAStreamThatIsNotReadIsDropped(t *testing.T) {
	withEachProtocol(t, func(t *testing.T, get func(http.HandlerFunc) io.Reader) {
		start := time.Now()
		dropped := make(chan time.Duration, 1)
		get(func(w http.ResponseWriter, _ *http.Request) {
			for http.NewResponseController(w).Flush() == nil {
				_, _ = io.WriteString(w, strings.Repeat("event", 100))
			}
			dropped <- time.Since(start)
		})
		expect.Equal(t, <-dropped, time.Minute)
	})
}

func TestASlowCallAndAQuietStreamAreNotCutOff(t *testing.T) {
	withEachProtocol(t, func(t *testing.T, get func(http.HandlerFunc) io.Reader) {
		body := get(func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(time.Hour)
			_, _ = io.WriteString(w, "one ")
			time.Sleep(time.Hour)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(time.Hour)
			_, _ = io.WriteString(w, "two")
		})
		text, err := io.ReadAll(body)
		expect.OK(t, err)
		expect.Equal(t, string(text), "one two")
	})
}

func TestASlowReaderGetsAllOfALargeBody(t *testing.T) {
	withEachProtocol(t, func(t *testing.T, get func(http.HandlerFunc) io.Reader) {
		body := get(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) })
		for range 64 {
			time.Sleep(10 * time.Second)
			_, err := io.CopyN(io.Discard, body, 16<<10)
			expect.OK(t, err)
		}
	})
}

func TestTheGatewayDropsAClientThatReadsNothing(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	admin := s.token("u1", gateway.RoleAdmin)
	s.do(admin, "POST /v1/tools/read/call", "")
	s.SetWriteTimeout(10 * time.Millisecond)
	listener := newPipes()
	go func() { _ = s.Serve(t.Context(), listener) }()

	for route, body := range map[string]string{"GET /v1/tools": "", "GET /v1/audit/export": "", "GET /metrics": "", "POST /mcp": listOverMCP} {
		method, path, _ := strings.Cut(route, " ")
		request := expect.Must(http.NewRequestWithContext(t.Context(), method, s.url+path, strings.NewReader(body)))
		request.Header = http.Header{"Authorization": {"Bearer " + admin}, "Content-Type": {"application/json"}}
		conn := expect.Must(listener.dial(t.Context(), "", ""))
		expect.OK(t, request.Write(conn))
		// The gateway reads no more while it cannot write, so this waits until it hangs up.
		expect.OK(t, conn.SetWriteDeadline(time.Now().Add(30*time.Second)))
		_, err := conn.Write(make([]byte, 1<<20))
		expect.Equal(t, err, io.ErrClosedPipe)
		conn.Close()
	}
}
