package load

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/suggest"
)

var directiveNames = strings.Fields("tool skip param meta before watch preview undo route body method type types tags choice enum")

// annotation is one //helve: comment.
type annotation struct {
	name    string
	pos     token.Pos
	argsPos token.Pos
	text    string
	tokens  []directive.Token
}

func (a annotation) at(t directive.Token) token.Pos { return a.argsPos + token.Pos(t.Offset) }

type annotations []annotation

func (list annotations) named(name string) annotations {
	return slices.DeleteFunc(slices.Clone(list), func(a annotation) bool { return a.name != name })
}

func (list annotations) hasTool() bool { return len(list.named("tool")) > 0 }

// nearMiss matches what was meant as a directive and is not one. Ignoring a
// misspelt skip would expose a method.
// After "helve: " it leaves out the names with which a plain remark might start.
var nearMiss = regexp.MustCompile(`^/[/*]+\s*(?:helve:([a-z]+)|(?i:helve)\s*:(?i:(` + strings.Join(directiveNames, "|") + `))\b` +
	`|helve\s*:\s+(tool|skip|param|meta|before|watch|preview|undo|route|body)\b)`)

// annotations parses every directive in a file, by the comment group that holds it.
func (r *reader) annotations(file *ast.File) map[*ast.CommentGroup]annotations {
	found := map[*ast.CommentGroup]annotations{}
	for _, group := range file.Comments {
		for _, c := range group.List {
			if a, ok := r.annotation(c); ok {
				found[group] = append(found[group], a)
			}
		}
	}
	return found
}

func (r *reader) annotation(c *ast.Comment) (annotation, bool) {
	d, ok := ast.ParseDirective(c.Slash, c.Text)
	if !ok || d.Tool != "helve" {
		if m := nearMiss.FindStringSubmatch(c.Text); m != nil {
			r.mistake(c.Slash, "this looks like a directive but is not one; write //helve:%s, in lower case and with no spaces",
				strings.ToLower(strings.Join(m[1:], "")))
		}
		return annotation{}, false
	}
	if !slices.Contains(directiveNames, d.Name) {
		r.mistake(c.Slash, "unknown directive //helve:%s%s", d.Name, advice(d.Name, directiveNames))
		return annotation{}, false
	}
	a := annotation{name: d.Name, pos: c.Slash, argsPos: d.ArgsPos, text: d.Args}
	if a.name == "type" {
		return a, true // it ends in JSON, and not in tokens
	}
	var err error
	if a.tokens, err = directive.Parse(d.Args); err != nil {
		last := len(a.tokens) - 1
		r.mistake(a.at(a.tokens[last]), "%v", err)
		a.tokens = a.tokens[:last]
	}
	return a, true
}

// advice suggests the known name that is nearest, or else lists them all.
func advice(name string, known []string) string {
	if hint := suggest.Hint(name, known); hint != "" {
		return hint
	}
	return "; use one of " + strings.Join(known, ", ")
}

// single returns the one directive of a name, and reports any other.
func (r *reader) single(list annotations, name string) (annotation, bool) {
	list = list.named(name)
	if len(list) == 0 {
		return annotation{}, false
	}
	for _, extra := range list[1:] {
		r.mistake(extra.pos, "//helve:%s is given twice; keep one", name)
	}
	return list[0], true
}
