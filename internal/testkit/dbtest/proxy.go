package dbtest

import (
	"maps"
	"net"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/helve/helve/internal/testkit/expect"
)

// Proxy stands between PostgreSQL and its clients, and acts as a slow or faulty network.
// Its methods may be called concurrently.
type Proxy struct {
	// URL is the database's URL by way of the proxy. It turns TLS off, since the proxy
	// reads the messages.
	URL string

	network, address string
	delay            time.Duration
	trap             atomic.Pointer[Trap]

	mu   sync.Mutex
	down bool
	open map[*connection]bool
}

// NewProxy starts a proxy that adds a delay in each direction, until the test ends.
func NewProxy(tb testing.TB, database string, delay time.Duration) *Proxy {
	config := expect.Must(pgconn.ParseConfig(database))
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))

	u := expect.Must(url.Parse(database))
	query := u.Query()
	query.Del("host")
	query.Del("port")
	query.Set("sslmode", "disable")
	u.Host = listener.Addr().String()
	u.RawQuery = query.Encode()

	p := &Proxy{URL: u.String(), delay: delay, open: map[*connection]bool{}}
	p.network, p.address = pgconn.NetworkAddress(config.Host, config.Port)
	tb.Cleanup(func() {
		listener.Close()
		p.SetDown(true)
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(client)
		}
	}()
	return p
}

func (p *Proxy) serve(client net.Conn) {
	defer client.Close()
	server, err := net.Dial(p.network, p.address)
	if err != nil {
		return
	}
	defer server.Close()
	c := &connection{proxy: p, client: client, server: server, closed: make(chan struct{})}

	p.mu.Lock()
	if p.down {
		p.mu.Unlock()
		return
	}
	p.open[c] = true
	p.mu.Unlock()

	c.run()

	p.mu.Lock()
	delete(p.open, c)
	p.mu.Unlock()
}

func (p *Proxy) connections() []*connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Keys(p.open))
}

// SetDown starts or ends an outage, in which all connections are closed, new ones too.
func (p *Proxy) SetDown(down bool) {
	p.mu.Lock()
	p.down = down
	p.mu.Unlock()
	if down {
		p.Cut()
	}
}

// Cut closes the connections that are open, and returns how many there were.
func (p *Proxy) Cut() int {
	open := p.connections()
	for _, c := range open {
		c.close()
	}
	return len(open)
}

// stall holds back what some connections carry, until ended is closed.
type stall struct {
	ended chan struct{}
	held  atomic.Bool
}

// Stall silences the connections that are open: neither end hears from the other, not
// even that it has gone. New connections work. Resume delivers all that was held back,
// and reports whether there was anything.
func (p *Proxy) Stall() (resume func() (held bool)) {
	s := &stall{ended: make(chan struct{})}
	for _, c := range p.connections() {
		c.stall.Store(s)
	}
	return func() bool {
		close(s.ended)
		return s.held.Load()
	}
}

// SetTrap replaces the proxy's trap. Nil removes it.
func (p *Proxy) SetTrap(trap *Trap) { p.trap.Store(trap) }
