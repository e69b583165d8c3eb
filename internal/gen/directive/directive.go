// Package directive parses what follows the name of a //helve: comment.
package directive

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// Kind is the form of a token.
type Kind uint8

// The forms of a token.
const (
	Flag   Kind = iota // flag
	Text               // "Go string"
	Option             // key=word or key="Go string"
	JSON               // key:=JSON
)

// Token is one argument of a directive.
type Token struct {
	Kind   Kind
	Key    string // a flag's word, or an option's key
	Value  string // unquoted; for JSON, its compact text
	Offset int
}

// Plain returns the value, with the quotes of a JSON string removed.
func (t Token) Plain() string {
	if t.Kind == JSON && strings.HasPrefix(t.Value, `"`) {
		return jsontree.MustParse(t.Value).Text
	}
	return t.Value
}

const blanks = " \t"

// Parse splits text into tokens, up to its end or a // comment. On an error,
// the last token is the one at fault.
func Parse(text string) ([]Token, error) {
	var tokens []Token
	for rest := text; ; {
		rest = strings.TrimLeft(rest, blanks)
		if rest == "" || strings.HasPrefix(rest, "//") {
			return tokens, nil
		}
		token, after, err := next(rest)
		token.Offset = len(text) - len(rest)
		tokens = append(tokens, token)
		if err == nil && after != "" && !strings.Contains(blanks, after[:1]) {
			err = errors.New("a value is followed by more text; put a space between them, or quote the whole")
		}
		if err != nil {
			return tokens, err
		}
		rest = after
	}
}

func next(s string) (t Token, rest string, err error) {
	if isQuote(s) {
		t.Kind = Text
		t.Value, rest, err = cutString(s)
		return t, rest, err
	}
	word, rest := cutWord(s)
	key, _, hasValue := strings.Cut(word, "=")
	if !hasValue {
		return Token{Key: word}, rest, nil
	}
	rest = s[len(key)+1:]
	key, isJSON := strings.CutSuffix(key, ":")
	t = Token{Kind: Option, Key: key}
	switch {
	case key == "":
		err = errors.New("an option has no key; write key=value with no space before the =")
	case isJSON:
		p := jsontree.Parser{MaxDepth: jsontree.DefaultDepth}
		v, end, flaw := p.ParseAt(rest, 0)
		if flaw != nil {
			return t, "", fmt.Errorf("%s:= takes JSON, but %s; for text, write %[1]s=…", key, flaw.Reason)
		}
		t.Kind = JSON
		t.Value = v.String()
		rest = rest[end:]
	case isQuote(rest):
		t.Value, rest, err = cutString(rest)
	default:
		t.Value, rest = cutWord(rest)
		if t.Value == "" {
			err = fmt.Errorf(`%s has no value; write %[1]s=value with no space after the =, or %[1]s="" for an empty one`, key)
		}
	}
	return t, rest, err
}

func isQuote(s string) bool { return strings.HasPrefix(s, `"`) || strings.HasPrefix(s, "`") }

func cutWord(s string) (word, rest string) {
	end := strings.IndexAny(s+" ", blanks)
	return s[:end], s[end:]
}

func cutString(s string) (value, rest string, err error) {
	quoted, err := strconv.QuotedPrefix(s)
	if err != nil {
		return "", "", errors.New("this is not a Go string; close its quote, and write a backslash as \\\\ or use `backquotes`")
	}
	value, err = strconv.Unquote(quoted)
	return value, s[len(quoted):], err
}
