package dbtest

import (
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/helve/helve/internal/testkit/expect"
)

// Unreliable returns an address for the database, and a function that starts or ends an
// outage. For PostgreSQL, an outage closes its connections. SQLite has none, so an outage
// takes away a table that every write needs.
func Unreliable(tb testing.TB, database string) (location string, setDown func(bool)) {
	if !strings.Contains(database, "://") {
		db := Connect(tb, database)
		return database, func(down bool) {
			statement := "ALTER TABLE away RENAME TO helve_audit"
			if down {
				statement = "ALTER TABLE helve_audit RENAME TO away"
			}
			expect.Must(db.ExecContext(tb.Context(), statement))
		}
	}
	config := expect.Must(pgconn.ParseConfig(database))
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	p := new(proxy)
	p.network, p.address = pgconn.NetworkAddress(config.Host, config.Port)
	tb.Cleanup(func() {
		listener.Close()
		p.setDown(true)
	})
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			p.join(client)
		}
	}()
	u := expect.Must(url.Parse(database))
	query := u.Query()
	query.Del("host")
	query.Del("port")
	u.Host = listener.Addr().String()
	u.RawQuery = query.Encode()
	return u.String(), p.setDown
}

type proxy struct {
	network, address string

	mu   sync.Mutex
	down bool
	open []net.Conn
}

func (p *proxy) join(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down {
		client.Close()
		return
	}
	server, err := net.Dial(p.network, p.address)
	if err != nil {
		client.Close()
		return
	}
	p.open = append(p.open, client, server)
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // either way, the connection has ended
		to.Close()
	}
	go pass(client, server)
	go pass(server, client)
}

func (p *proxy) setDown(down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = down
	if down {
		for _, conn := range p.open {
			conn.Close()
		}
		p.open = nil
	}
}
