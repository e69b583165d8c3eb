package directive

import (
	"strconv"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestParse(t *testing.T) {
	tokens, err := Parse(`page "a \"b\"" min=1 pattern=` + "`\\d +`" + ` ui:={"k": [1, 2]} url=a=b:=c // why`)
	expect.OK(t, err)
	expect.Equal(t, tokens, []Token{
		{Flag, "page", "", 0}, {Text, "", `a "b"`, 5}, {Option, "min", "1", 15}, {Option, "pattern", `\d +`, 21},
		{JSON, "ui", `{"k":[1,2]}`, 36}, {Option, "url", "a=b:=c", 54},
	})
	for text, want := range map[string]string{`"open`: "not a Go string", `a:={`: "takes JSON", `a= b`: "no value", `a =b`: "no key", `a="b"c`: "more text"} {
		_, err := Parse(text)
		expect.Error(t, err, want)
	}
}

func FuzzTokensSurviveBeingWrittenOut(f *testing.F) {
	f.Add(`flag "text" k=v k="v w" k:=[1, "a b"]`)
	f.Fuzz(func(t *testing.T, text string) {
		tokens, err := Parse(text)
		if err != nil {
			return
		}
		var written []string
		for i, token := range tokens {
			tokens[i].Offset = len(strings.Join(append(written, ""), " "))
			quoted := strconv.Quote(token.Value)
			written = append(written, []string{token.Key, quoted, token.Key + "=" + quoted, token.Key + ":=" + token.Value}[token.Kind])
		}
		expect.Equal(t, expect.Must(Parse(strings.Join(written, " "))), tokens)
	})
}
