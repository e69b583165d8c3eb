//go:build linux

package changes

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
)

const filesConfig = `
sources:
  - {name: files, trusted: true, mcp: {command: [%q, %q]}}
tools:
  write_file:
    before: {tool: read_text_file, arguments: {path: "{args.path}"}}
    undo: %s
`

func TestAFileWriteShowsItsDiffAndIsRestored(t *testing.T) {
	undos := map[string]string{
		"by a call":  `{tool: write_file, arguments: {path: "{args.path}", content: "{before.content}"}}`,
		"by restore": "restore",
	}
	for name, undo := range undos {
		t.Run(name, func(t *testing.T) {
			dir := expect.Must(filepath.EvalSymlinks(t.TempDir()))
			s := newSite(t, dbtest.SQLite(t), fmt.Sprintf(filesConfig, nodetest.Program(t, "mcp-server-filesystem"), dir, undo), "")
			path := filepath.Join(dir, "notes.txt")
			write := func(text string) { expect.OK(t, os.WriteFile(path, []byte(text), 0o600)) }
			read := func() string { return string(expect.Must(os.ReadFile(path))) }
			arguments := fmt.Sprintf(`{"path":%q,"content":"one\n2\n"}`, path)

			write("one\ntwo\n")
			op := s.call(t, "write_file", arguments)
			expect.Contains(t, op.Preview.Subject, path)
			expect.JSON(t, op.Preview.Changes, `[{"path":"/content","before":"one\ntwo\n","after":"one\n2\n"}]`)
			expectState(t, s.approve(t, op), govern.Succeeded)
			expect.Equal(t, read(), "one\n2\n")
			expectState(t, s.undo(t, op), govern.Undone)
			expect.Equal(t, read(), "one\ntwo\n")

			// An empty file, and one that looks like JSON, come back byte for byte.
			for _, text := range []string{"", "{ \"content\": 12345678901234567890 }\r\n"} {
				write(text)
				expectState(t, s.undo(t, s.run(t, "write_file", arguments)), govern.Undone)
				expect.Equal(t, read(), text)
			}

			// The server does not give the bytes of a file that is not text, so they cannot be put back.
			write("\xff\xfe")
			op = s.call(t, "write_file", arguments)
			expect.Equal(t, op.Undoable, false)
			expectState(t, s.decide(t, op, "deny", ""), govern.Denied)

			// A file that could not be read is not taken for an empty one.
			expect.OK(t, os.Remove(path))
			op = s.run(t, "write_file", arguments)
			expect.Contains(t, op.Preview.Note, "could not be read")
			expect.Equal(t, op.Undoable, false)
		})
	}
}
