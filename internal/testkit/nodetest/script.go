package nodetest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// Script is a running script, with which a test exchanges lines.
type Script struct {
	tb     testing.TB
	input  io.Writer
	output *bufio.Reader
}

// Start runs a file of the test's testdata, in a folder from which it can import the npm
// packages. It is killed when the test ends.
func Start(tb testing.TB, name string, args ...string) Script {
	dir := tb.TempDir()
	expect.OK(tb, os.Symlink(File(tb, "."), filepath.Join(dir, "node_modules")))
	expect.OK(tb, os.CopyFS(dir, os.DirFS("testdata")))
	cmd := exec.CommandContext(tb.Context(), "node", append([]string{filepath.Join(dir, name)}, args...)...) //nolint:gosec // tests choose the script
	cmd.Stderr = tb.Output()
	s := Script{tb, expect.Must(cmd.StdinPipe()), bufio.NewReader(expect.Must(cmd.StdoutPipe()))}
	expect.OK(tb, cmd.Start())
	tb.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	return s
}

// Line returns the next line that starts with a prefix.
func (s Script) Line(prefix string) string {
	s.tb.Helper()
	for {
		line, err := s.output.ReadString('\n')
		expect.OK(s.tb, err)
		if strings.HasPrefix(line, prefix) {
			return strings.TrimSpace(line)
		}
	}
}

// Say sends the script a line.
func (s Script) Say(line string) {
	s.tb.Helper()
	_, err := fmt.Fprintln(s.input, line)
	expect.OK(s.tb, err)
}
