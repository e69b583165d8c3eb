package plugin

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// process is a running server.
type process struct {
	cmd      *exec.Cmd
	stdin    io.Closer
	exited   chan struct{}
	logged   chan struct{}
	lastWord atomic.Pointer[string]
}

func (p *Plugin) command() (*exec.Cmd, error) {
	env, inherited := map[string]string{}, []string{"PATH", "HOME"}
	if runtime.GOOS == "windows" {
		inherited = append(inherited, "USERPROFILE", "PATHEXT", "SYSTEMROOT", "TEMP") // without which little starts there
	}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env[name] = value
		}
	}
	if maps.Copy(env, p.Env); p.Confine != nil {
		return p.Confine(p.Command, env)
	}
	cmd := exec.Command(p.Command[0], p.Command[1:]...) //nolint:gosec // the operator's choice
	cmd.Dir, cmd.Env = p.Dir, []string{}
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	isolate(cmd)
	return cmd, nil
}

func (p *Plugin) launch(l *link, m *meter) (mcp.Transport, error) {
	cmd, err := p.command()
	if err != nil {
		return nil, err
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, stdoutEnd := io.Pipe()
	stderr, stderrEnd := io.Pipe()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdoutEnd, stderrEnd, 500*time.Millisecond // a child of its own may keep the pipes open
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l.process = &process{cmd: cmd, stdin: stdin, exited: make(chan struct{}), logged: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // epitaph tells
		kill(cmd)      // what it has left behind
		close(l.process.exited)
		_, _ = stdoutEnd.Close(), stderrEnd.Close()
	}()
	go p.logLines(l.process, &metered{Reader: stderr, meter: m}, stderr)

	messages, messagesEnd := io.Pipe()
	go func() {
		defer stdout.Close()
		err := onlyMessages(messagesEnd, &metered{Reader: stdout, meter: m})
		l.ended.Store(true)
		messagesEnd.CloseWithError(err)
		time.AfterFunc(time.Second, func() { l.fail(err) }) // the restart does not depend on the session's word
	}()
	// A write to a server that has stopped reading ends only with the pipe.
	context.AfterFunc(l.ctx, func() { _, _ = stdin.Close(), messages.CloseWithError(errors.New("the connection has failed")) })
	return &mcp.IOTransport{Reader: messages, Writer: stdin, MaxLineLength: maxMessage}, nil
}

// onlyMessages drops the lines that many servers print among their messages.
func onlyMessages(w io.Writer, r io.Reader) error {
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadBytes('\n')
		if err == nil && bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			_, err = w.Write(line)
		}
		if err != nil {
			return err
		}
	}
}

// logLines logs a server's standard error, up to 20 lines a second.
func (p *Plugin) logLines(process *process, r io.Reader, pipe io.Closer) {
	defer close(process.logged)
	defer pipe.Close()
	var since time.Time
	for lines, count := bufio.NewReader(r), 0; ; count++ {
		line, err := lines.ReadBytes('\n')
		if time.Since(since) > time.Second {
			since, count = time.Now(), 0
		}
		if line = bytes.TrimSpace(line); len(line) > 0 && count < 20 {
			text := fmt.Sprintf("%.1000s", p.scrub(string(line)))
			process.lastWord.Store(&text)
			p.Logger.Info("helve: a plugin says", "text", text)
		}
		if err != nil {
			return
		}
	}
}

// end gives the process a moment to exit on the end of its input, and then kills it.
func (p *process) end() {
	p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(time.Second):
		kill(p.cmd)
		<-p.exited
	}
	<-p.logged
}

// epitaph describes a process that has ended.
func (p *process) epitaph() string {
	if word := *cmp.Or(p.lastWord.Load(), new("")); word != "" {
		return fmt.Sprintf(" (%s; it last said: %s)", p.cmd.ProcessState, word)
	}
	return fmt.Sprintf(" (%s)", p.cmd.ProcessState)
}
