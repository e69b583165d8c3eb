// Package selector reads and applies the expressions that pick tools by their
// metadata, such as "category=crm,priority>=7".
package selector

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of a selector, which is applied to every tool and can come from any caller.
const (
	maxLength = 64 << 10
	maxTerms  = 100
	maxValues = 1000 // in all its terms together
)

// Selector is a list of terms that must all hold.
type Selector []term

type term struct {
	key    string
	op     string // "" for presence, "=" for any of the values, or one of < <= > >=
	not    bool
	values []string
	index  index
}

// Parse reads a selector. The empty one picks everything.
func Parse(text string) (s Selector, _ error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the selector is %d bytes long, and the limit is %d", len(text), maxLength)
	}
	p := parser{text: text}
	for more := strings.TrimSpace(text) != ""; more && p.err == nil; more = p.take(",") {
		if len(s) == maxTerms {
			return nil, fmt.Errorf("the selector has too many terms; the limit is %d", maxTerms)
		}
		t := p.term()
		t.index = newIndex(t.values)
		s = append(s, t)
	}
	p.skipSpace()
	if p.at < len(text) {
		p.fail(p.at, "expected a comma or the end; a value with signs in it goes in double quotes")
	}
	return s, p.err
}

type parser struct {
	text string
	at   int
	// values counts those that have been read.
	values int
	err    error
}

func (p *parser) fail(at int, format string, args ...any) {
	if p.err == nil {
		column := utf8.RuneCountInString(p.text[:at])
		message := fmt.Sprintf(format, args...)
		indent := strings.Repeat(" ", column)
		p.err = fmt.Errorf("selector, column %d: %s\n\t%s\n\t%s^", column+1, message, p.text, indent)
	}
}

func (p *parser) skipSpace() {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[p.at:], unicode.IsSpace))
}

func (p *parser) take(token string) bool {
	p.skipSpace()
	found := strings.HasPrefix(p.text[p.at:], token)
	if found {
		p.at += len(token)
	}
	return found
}

func (p *parser) term() (t term) {
	t.not = p.take("!")
	t.key = p.word("a key", true)
	if t.not {
		return t
	}
	p.skipSpace()
	start := p.at
	for _, op := range []string{"!=", "<=", ">=", "=", "<", ">"} {
		if !p.take(op) {
			continue
		}
		t.op = strings.TrimPrefix(op, "!")
		t.not = op == "!="
		if t.op != "=" && slices.Contains([]string{"name", "category", "type", "tags"}, t.key) {
			p.fail(start, "%s has no order; use =, != or in", t.key)
		}
		t.values = []string{p.value(t.key)}
		return t
	}
	switch {
	case p.take("in"):
		if !p.take("(") {
			p.fail(p.at, "expected a list, as in %s in (a,b)", t.key)
		}
		t.op = "="
		for more := true; more && p.err == nil; more = p.take(",") {
			t.values = append(t.values, p.value(t.key))
		}
		if !p.take(")") {
			p.fail(p.at, "expected a comma or )")
		}
	case p.at < len(p.text) && p.text[p.at] != ',':
		p.fail(p.at, "expected =, !=, <, <=, >, >=, in or a comma")
	}
	return t
}

func (p *parser) value(key string) string {
	p.values++
	if p.values > maxValues && p.err == nil {
		p.err = fmt.Errorf("the selector has too many values; the limit is %d", maxValues)
	}
	p.skipSpace()
	start := p.at
	value := p.word("a value", false)
	switch key {
	case "risk":
		value = strings.ToUpper(value)
		if len(value) != 2 || value < "R0" || value > "R5" {
			p.fail(start, "a risk is R0 to R5, and an unrated tool counts as R3")
		}
	case "priority":
		if number(value) == nil {
			p.fail(start, "a priority is a number from 1 to 10")
		}
	case "name":
		if _, err := path.Match(value, ""); err != nil {
			p.fail(start, "this is not a valid glob")
		}
	}
	return value
}

// word reads a quoted string, or else the text up to the next operator or punctuation.
func (p *parser) word(what string, endsAtSpace bool) string {
	p.skipSpace()
	rest := p.text[p.at:]
	if strings.HasPrefix(rest, `"`) {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			p.fail(p.at, "this string is not closed, or has a bad escape")
		}
		p.at += len(quoted)
		word, _ := strconv.Unquote(quoted)
		return word
	}
	end := strings.IndexFunc(rest, func(r rune) bool {
		return strings.ContainsRune(`,=!<>()"&|;`, r) || endsAtSpace && unicode.IsSpace(r)
	})
	if end < 0 {
		end = len(rest)
	}
	if end == 0 || rest[0] == '\'' {
		p.fail(p.at, "expected %s, plain or in double quotes", what)
	}
	p.at += end
	return strings.TrimSpace(rest[:end])
}
