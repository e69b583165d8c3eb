package swag

import (
	"go/ast"
	"go/token"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// comment makes a comment of each line, at the place that it has in source.
func comment(source string) *ast.CommentGroup {
	group, pos := new(ast.CommentGroup), token.Pos(1)
	for line := range strings.SplitSeq(source, "\n") {
		if strings.HasPrefix(line, "//") {
			group.List = append(group.List, &ast.Comment{Slash: pos, Text: line})
		}
		pos += token.Pos(len(line) + 1)
	}
	return group
}

const sample = `// List godoc
// It is quick.
//
//	@Summary	List things
//	@description	First line,
//	  which goes on.
//	@Description
//	@Description	Second paragraph.
//	@Tags	a, b
//	@Accept	json,mpfd
//	@Param	q query string false "a text
//	  that was wrapped"
//	@x-internal	true
//	@DeprecatedRouter	/old [get]
//	@Router	/things [get]
//	@Router	/other [get]
//helve:tool`

func TestAttributesAreSeparatedFromProse(t *testing.T) {
	at := func(text string) Line { return Line{text, token.Pos(strings.Index(sample, text) + 1)} }
	expect.Equal(t, Parse(comment(sample)), Comment{
		Found: true, Prose: "It is quick.", Summary: "List things", Description: "First line,\nwhich goes on.\n\nSecond paragraph.",
		Tags: []string{"a", "b"}, Accept: []string{"json", "mpfd"},
		Router: new(at("/things [get]")), Params: []Line{at(`q query string false "a text`)},
	})
}

func TestAMentionIsNotSwag(t *testing.T) {
	expect.Equal(t, Parse(comment("// Notify writes to\n// @everyone in the room.")).Found, false)
}

func TestABlockCommentIsReadByLine(t *testing.T) {
	c := Parse(&ast.CommentGroup{List: []*ast.Comment{{Slash: 1, Text: "/*\n@BasePath /v1\n@DeprecatedRouter /a [get] */"}}})
	expect.Equal(t, []any{c.BasePath, c.Router.Text, c.Deprecated}, []any{"/v1", "/a [get]", true})
}

var params = map[string]Param{
	`id path int true "the id"`:                             {"id", "path", "int", true, "the id", map[string]string{}},
	`f	formdata	file	REQUIRED`:                              {"f", "formData", "file", true, "", map[string]string{}},
	`in body m.Pair[a.B, int] true "true or false"`:         {"in", "body", "m.Pair[a.B, int]", true, "true or false", map[string]string{}},
	`q query string false "not default(x)" Default("a(b)")`: {"q", "query", "string", false, "not default(x)", map[string]string{"default": "a(b)"}},
	`n query []int false "say "1"" Enums(1, 2) mininum(1)`:  {"n", "query", "[]int", false, `say "1"`, map[string]string{"enums": "1, 2", "minimum": "1"}},
}

func TestParamsAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range params {
		expect.Equal(t, expect.Must(ParseParam(text)), want)
	}
}

func TestFaultyParamsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`id path "the id"`:       "write @Param NAME",
		`id url int true "x"`:    `"url" is not a location`,
		`id path int true "open`: "no closing quote",
	} {
		_, err := ParseParam(text)
		expect.Error(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for text := range params {
		f.Add("// @Param " + text)
	}
	f.Fuzz(func(t *testing.T, source string) {
		c := Parse(comment(source))
		if c.Router != nil {
			c.Params = append(c.Params, *c.Router)
		}
		for _, line := range c.Params {
			if at := strings.TrimSpace(source[line.Pos-1:]); !strings.HasPrefix(at, line.Text) {
				t.Errorf("%q is not at its position, where there is %q", line.Text, at)
			}
			if p, err := ParseParam(line.Text); err == nil && (p.Name == "" || p.Type == "") {
				t.Errorf("%q gave %+v", line.Text, p)
			}
			if method, path, err := ParseRouter(line.Text); err == nil && (method == "" || path == "") {
				t.Errorf("%q gave the route %q %q", line.Text, method, path)
			}
		}
		for _, line := range lines(comment(source)) {
			if m := attribute.FindStringSubmatch(line.Text); m != nil && strings.Count(source, m[1]) == 1 && strings.Contains(c.Prose, "@"+m[1]) {
				t.Errorf("%q is in the prose %q", line.Text, c.Prose)
			}
		}
	})
}
