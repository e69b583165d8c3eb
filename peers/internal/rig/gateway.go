//go:build linux

package rig

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
)

// Gateway is a `helve serve` that can be killed and started again. One goroutine at a
// time may start or signal it, while any number are its clients.
type Gateway struct {
	binary, dir string
	args        []string
	log         *os.File // nil for /dev/null

	process  atomic.Pointer[process]
	inFlight atomic.Int64
}

type process struct {
	*os.Process
	address string
	exited  chan struct{}
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Serve starts a gateway with more arguments, if any. It is killed when the test ends.
func (s *Site) Serve(args ...string) *Gateway {
	s.tb.Helper()
	g := &Gateway{binary: s.Binary, dir: s.dir, args: args}
	if !s.Quiet {
		g.log = expect.Must(os.CreateTemp(s.dir, "log"))
	}
	s.tb.Cleanup(func() {
		g.Kill()
		if g.log != nil {
			g.log.Close()
		}
		if last := g.lastErrors(); s.tb.Failed() && last != "" {
			s.tb.Logf("the last errors in a gateway's log:\n%s", last)
		}
	})
	expect.OK(s.tb, g.Start())
	return g
}

// Start starts the process on a new port, and waits until it serves.
func (g *Gateway) Start() error {
	p := &process{address: freeAddress(), exited: make(chan struct{})}
	cmd := command(g.dir, g.binary, append([]string{"serve", "--listen", p.address}, g.args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // a test that panics leaves nothing behind
	if g.log != nil {
		cmd.Stderr = g.log
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.Process = cmd.Process
	g.process.Store(p)
	go func() {
		_ = cmd.Wait() // it is usually killed
		close(p.exited)
	}()

	client := g.Client(time.Minute)
	defer client.Close()
	serving := false
	Eventually(time.Minute, func() bool {
		status, _, _ := client.send(http.MethodGet, "/healthz", "", "", nil)
		serving = status == http.StatusOK
		return serving || p.hasExited()
	})
	if !serving {
		g.Kill()
		return errors.New("the gateway did not start:\n" + g.lastErrors())
	}
	return nil
}

func freeAddress() string {
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// Kill sends SIGKILL, and waits until the process is gone.
func (g *Gateway) Kill() {
	if p := g.process.Load(); p != nil {
		_ = p.Kill() // it may have exited
		<-p.exited
	}
}

// Freeze sends SIGSTOP, and waits until the process has stopped.
func (g *Gateway) Freeze() {
	p := g.process.Load()
	_ = p.Signal(syscall.SIGSTOP) // it may have exited
	Eventually(10*time.Second, func() bool { return p.hasExited() || strings.HasPrefix(g.status("State"), "T") })
}

// Wake sends SIGCONT.
func (g *Gateway) Wake() {
	_ = g.process.Load().Signal(syscall.SIGCONT) // it may have exited
}

// URL returns where the process serves.
func (g *Gateway) URL() string { return "http://" + g.process.Load().address }

// Alive reports whether the process is there, frozen or not.
func (g *Gateway) Alive() bool { return !g.process.Load().hasExited() }

// Busy reports whether a client is waiting for an answer.
func (g *Gateway) Busy() bool { return g.inFlight.Load() > 0 }

// Log returns all that the gateway has logged.
func (g *Gateway) Log() string {
	if g.log == nil {
		return ""
	}
	return string(expect.Must(os.ReadFile(g.log.Name())))
}

func (g *Gateway) lastErrors() string {
	var lines []string
	for line := range strings.Lines(g.Log()) {
		if strings.Contains(line, `"level":"ERROR"`) || !strings.HasPrefix(line, "{") {
			lines = append(lines, fmt.Sprintf("%.300s", strings.TrimSpace(line)))
		}
	}
	return strings.Join(lines[max(len(lines)-5, 0):], "\n")
}

// CPU returns the processor time that the process has used.
func (g *Gateway) CPU() time.Duration {
	_, stat, _ := strings.Cut(g.procFile("stat"), ") ")
	fields := strings.Fields(stat)
	var user, system int64
	expect.Must(fmt.Sscan(fields[11]+" "+fields[12], &user, &system))
	const tick = 10 * time.Millisecond
	return time.Duration(user+system) * tick
}

// PeakMemory returns the most that the process has had resident, in MiB, or 0 once it has exited.
func (g *Gateway) PeakMemory() int {
	var kibibytes int
	_, _ = fmt.Sscan(g.status("VmHWM"), &kibibytes) // there is no number after an exit
	return kibibytes >> 10
}

func (g *Gateway) status(field string) string {
	_, rest, _ := strings.Cut(g.procFile("status"), "\n"+field+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

func (g *Gateway) procFile(name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", g.process.Load().Pid, name)) // it is empty after an exit
	return string(text)
}
