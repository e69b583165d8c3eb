package dbtest

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// headerSize is the size of a message's type and length.
const headerSize = 5

// connection joins one client of a proxy to the server.
type connection struct {
	proxy          *Proxy
	client, server net.Conn
	stall          atomic.Pointer[stall]
	// mentioned is the trap whose Mention the client has sent in this transaction, if any.
	mentioned atomic.Pointer[Trap]

	closeOnce sync.Once
	closed    chan struct{}
}

func (c *connection) close() {
	c.closeOnce.Do(func() {
		close(c.closed)
		c.client.Close()
		c.server.Close()
	})
}

// run carries messages both ways until the connection is closed.
func (c *connection) run() {
	go c.readClient(c.newPipe(c.client, c.server))
	go c.readServer(c.newPipe(c.server, c.client))
	<-c.closed
}

func (c *connection) readClient(p *pipe) {
	defer p.end()
	// The first message has a length, but no type.
	startup, err := p.read(headerSize - 1)
	if err != nil {
		return
	}
	p.add(startup)
	prepared := statements{}
	for {
		message, err := p.read(headerSize)
		if err != nil {
			return
		}
		verb := prepared.verb(message)
		if verb == "BEGIN" {
			c.mentioned.Store(nil)
		}
		if trap := c.proxy.trap.Load(); trap != nil && bytes.Contains(message, []byte(trap.Mention)) {
			c.mentioned.Store(trap)
		}
		if verb == "COMMIT" {
			c.reach(BeforeCommit, p)
		}
		if len(message) > largeMessage {
			half := len(message) / 2
			p.add(message[:half])
			c.reach(MidMessage, p)
			message = message[half:]
		}
		p.add(message)
	}
}

func (c *connection) readServer(p *pipe) {
	defer p.end()
	for {
		message, err := p.read(headerSize)
		if err != nil {
			return
		}
		if isCommitReply(message) {
			c.reach(AfterCommit, p)
		}
		p.add(message)
	}
}

// reach lets the trap act, if this is its moment. What came before is sent on first.
func (c *connection) reach(moment Moment, p *pipe) {
	trap := c.proxy.trap.Load()
	if trap == nil || trap.At != moment || c.mentioned.Load() != trap {
		return
	}
	p.flush()
	if trap.Act() {
		c.close()
	}
}

// pipe is one direction of a connection. Reading goes on while earlier packets wait out
// their delay, so the delay does not limit throughput.
type pipe struct {
	connection *connection
	from       *bufio.Reader
	unsent     []byte
	packets    chan packet
}

type packet struct {
	data []byte
	due  time.Time
}

func (c *connection) newPipe(from, to net.Conn) *pipe {
	p := &pipe{connection: c, from: bufio.NewReaderSize(from, 64<<10), packets: make(chan packet, 1024)}
	go p.deliver(to)
	return p
}

// read returns the next message, whose header ends in its length. Before it waits for
// the sender it sends on what it has, so messages that came together leave together.
func (p *pipe) read(header int) ([]byte, error) {
	if p.from.Buffered() < header {
		p.flush()
	}
	start, err := p.from.Peek(header)
	if err != nil {
		return nil, err
	}
	size := header - 4 + int(binary.BigEndian.Uint32(start[header-4:]))
	if p.from.Buffered() < size {
		p.flush()
	}
	message := make([]byte, size)
	_, err = io.ReadFull(p.from, message)
	return message, err
}

func (p *pipe) add(data []byte) { p.unsent = append(p.unsent, data...) }

func (p *pipe) flush() {
	if len(p.unsent) == 0 {
		return
	}
	select {
	case p.packets <- packet{p.unsent, time.Now().Add(p.connection.proxy.delay)}:
	case <-p.connection.closed:
	}
	p.unsent = nil
}

// end has the connection closed once all that was read has been delivered.
func (p *pipe) end() { close(p.packets) }

func (p *pipe) deliver(to net.Conn) {
	defer p.connection.close()
	timer := newTimer()
	defer timer.close()
	for packet := range p.packets {
		if wait := time.Until(packet.due); wait > 0 {
			timer.sleep(wait)
		}
		p.connection.waitWhileStalled()
		if _, err := to.Write(packet.data); err != nil {
			return
		}
	}
	p.connection.waitWhileStalled()
}

func (c *connection) waitWhileStalled() {
	s := c.stall.Load()
	if s == nil {
		return
	}
	s.held.Store(true)
	select {
	case <-s.ended:
	case <-c.closed:
	}
}
