package document

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

const sample = "base: &b {z: 1, y: é}\nuse:\n  <<: *b\n  z: 9007199254740993\nlist:\n  - 0x1F\n  - 2026-01-31\n  - 01234\n  - ~\n  - no\n200: |\n  a\n  b\n"

func TestEveryWayToSaveAFileReadsTheSame(t *testing.T) {
	const want = `{"base":{"z":1,"y":"é"},"use":{"z":9007199254740993,"y":"é"},"list":[31,"2026-01-31","01234",null,"no"],"200":"a\nb\n"}`
	for _, text := range []string{sample, "---\n" + sample + "---\n", want, "// note\n" + strings.ReplaceAll(want, "}", ", /* end */ }")} {
		utf16 := expect.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
			expect.Equal(t, expect.Must(Parse([]byte(saved))).String(), want)
		}
	}
	expect.Equal(t, expect.Must(Parse([]byte("# nothing\n"))).String(), "null")
}

func TestAFaultNamesItsLine(t *testing.T) {
	bomb := "a0: &a0 [x,x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d,*a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"a: 1\na: 2": `line 2: the key "a" is already given on line 1`, "{\n\"a\": 1 // one\n\"b\": 2}": "line 3", "a: 1\n---\nb: 2": "second document",
		"a:\n  - {path}: 1": "line 2: a key must be plain", "a: 1\nb: \xe9": "line 2: the text is not UTF-8", "a: &a [*a]": "alias", bomb: "repeats too much",
		"```json\n{}": "code fence", "a: 1\nb:\u00a02\nc: 3": "line 2 has a no-break space", "a:\n\tb: 1": "tab",
	} {
		_, err := Parse([]byte(text))
		expect.Error(t, err, want)
	}
	expect.Equal(t, []int{Line([]byte(sample), "list", "2"), Line([]byte(sample), "use", "missing"), Line([]byte("// a: b\n{\n\"a\": 1,\n}"), "a")}, []int{8, 2, 3})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		if value, err := Parse(data); err == nil {
			_, fault := (&jsontree.Parser{MaxDepth: 2000}).Parse(value.String())
			expect.Equal(t, fault, nil)
		}
	})
}

func TestYAMLMayStartWithABracket(t *testing.T) {
	for _, text := range []string{"{a: [1, b]} # note", "\n{\"a\": [1, 'b']}"} {
		expect.Equal(t, expect.Must(Parse([]byte(text))).String(), `{"a":[1,"b"]}`)
	}
	_, err := Parse([]byte("{a: 1,\n a: 2}"))
	expect.Error(t, err, `line 2: the key "a"`)
	expect.Equal(t, Line([]byte("{a: http://x,\n b: 2}"), "b"), 2)
}
