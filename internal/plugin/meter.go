package plugin

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"time"
)

// More than these is a flood, and ends the connection.
const (
	maxMessage        = 16 << 20
	maxBytesPerSecond = 128 << 20
	maxLinesPerSecond = 50_000
)

var errTooLarge = fmt.Errorf("it sent a message of over %d MiB", maxMessage>>20)

// meter counts what a server sends.
type meter struct {
	fail func(error)

	mu           sync.Mutex
	since        time.Time
	bytes, lines int
}

func (m *meter) count(data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.since) > time.Second {
		m.since = time.Now()
		m.bytes, m.lines = 0, 0
	}
	m.bytes += len(data)
	m.lines += bytes.Count(data, []byte("\n"))
	if m.bytes > maxBytesPerSecond || m.lines > maxLinesPerSecond {
		return fmt.Errorf("it floods its output, with over %d lines or %d MiB in a second", maxLinesPerSecond, maxBytesPerSecond>>20)
	}
	return nil
}

// metered is one stream from a server.
type metered struct {
	io.Reader
	meter *meter
	line  int // the length so far of the line that is being read
}

func (r *metered) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	if newline := bytes.LastIndexByte(buffer[:n], '\n'); newline >= 0 {
		r.line = n - newline
	} else {
		r.line += n
	}
	flood := r.meter.count(buffer[:n])
	if r.line > maxMessage {
		flood = errTooLarge
	}
	if flood != nil {
		r.meter.fail(flood)
		return 0, flood
	}
	return n, err
}
