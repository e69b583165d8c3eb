package emit

import (
	"go/format"
	"strings"

	"github.com/helve/helve/internal/gotypes/shape"
)

// Source is the declarations of one folder that a package's code was made from.
type Source struct {
	Dir, Digest string
	Names       []string
}

// Test returns the test that fails when one of the sources has changed.
func Test(packageName string, sources []Source) ([]byte, error) {
	var b block
	b.line("%s\npackage %s_test\n", Header, packageName)
	b.line("import (\n%q\n\n%q\n)", "testing", shape.HelvePath+"/codec/gentest")
	b.line("\n// TestHelveGenIsCurrent fails if the source of the tools has changed since helvegen read it.")
	b.line("func TestHelveGenIsCurrent(t *testing.T) {")
	for _, s := range sources {
		b.line("gentest.Check(t, %q, %q, `%s`)", s.Dir, s.Digest, wrap(s.Names))
	}
	b.line("}")
	return format.Source([]byte(b.String()))
}

// wrap joins words in lines of a readable length.
func wrap(words []string) string {
	const width = 90
	var b strings.Builder
	used := width
	for _, word := range words {
		separator := " "
		if used+len(word) > width {
			separator = "\n\t\t"
			used = 0
		}
		b.WriteString(separator + word)
		used += len(word) + 1
	}
	return b.String()
}
