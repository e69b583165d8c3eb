package plugin

import (
	"bufio"
	"bytes"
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
	logged   chan struct{}          // closes when all of its standard error has been read
	lastLine atomic.Pointer[string] // the last line of standard error that was logged
}

func (p *Plugin) command() (*exec.Cmd, error) {
	env := map[string]string{}
	inherited := []string{"PATH", "HOME"}
	if runtime.GOOS == "windows" {
		inherited = append(inherited, "USERPROFILE", "PATHEXT", "SYSTEMROOT", "TEMP") // few programs start without these
	}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env[name] = value
		}
	}
	maps.Copy(env, p.Env)
	if p.Confine != nil {
		cmd, err := p.Confine(p.Command, env)
		if err == nil && cmd.SysProcAttr == nil {
			isolate(cmd)
		}
		return cmd, err
	}
	cmd := exec.Command(p.Command[0], p.Command[1:]...) //nolint:gosec // the operator's choice
	cmd.Dir = p.Dir
	cmd.Env = []string{} // not nil, which would inherit everything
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
	cmd.Stdout, cmd.Stderr = stdoutEnd, stderrEnd
	cmd.WaitDelay = 500 * time.Millisecond // a child of its own may keep the pipes open
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l.process = &process{cmd: cmd, stdin: stdin, exited: make(chan struct{}), logged: make(chan struct{})}
	release := endWithHelve(cmd)
	go func() {
		defer release()
		_ = cmd.Wait() // exitSummary reports how it ended
		kill(cmd)      // ends any children that it has left behind
		close(l.process.exited)
		_ = stdoutEnd.Close()
		_ = stderrEnd.Close()
	}()
	go p.logLines(l.process, &metered{Reader: stderr, meter: m}, stderr)

	messages, messagesEnd := io.Pipe()
	go func() {
		defer stdout.Close()
		err := onlyMessages(messagesEnd, &metered{Reader: stdout, meter: m})
		l.ended.Store(true)
		messagesEnd.CloseWithError(err)
		// The session should now fail the link. In case it does not, fail it here, so that it restarts.
		time.AfterFunc(time.Second, func() { l.fail(err) })
	}()
	// Close the pipes when the link fails. Nothing else unblocks a write to a server that has stopped reading.
	context.AfterFunc(l.ctx, func() {
		_ = stdin.Close()
		_ = messages.CloseWithError(errors.New("the connection has failed"))
	})
	return &mcp.IOTransport{Reader: messages, Writer: stdin, MaxLineLength: maxMessage}, nil
}

// onlyMessages drops the lines that many servers print among their messages.
func onlyMessages(w io.Writer, r io.Reader) error {
	lines := bufio.NewReader(r)
	for {
		line, err := lines.ReadBytes('\n')
		if err == nil && bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			_, err = w.Write(forSDK(line))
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
	lines := bufio.NewReader(r)
	for count := 0; ; count++ {
		line, err := lines.ReadBytes('\n')
		if time.Since(since) > time.Second {
			since = time.Now()
			count = 0
		}
		line = bytes.TrimSpace(line)
		if len(line) > 0 && count < 20 {
			text := fmt.Sprintf("%.1000s", p.readerFor().scrubError(string(line)))
			process.lastLine.Store(&text)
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

// exitSummary says how a process ended, and what it last wrote to standard error.
func (p *process) exitSummary() string {
	if line := p.lastLine.Load(); line != nil && *line != "" {
		return fmt.Sprintf(" (%s; it last said: %s)", p.cmd.ProcessState, *line)
	}
	return fmt.Sprintf(" (%s)", p.cmd.ProcessState)
}
