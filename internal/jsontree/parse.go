package jsontree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// DefaultDepth is the nesting that Parse allows.
const DefaultDepth = 1000

// Error says why a text could not be parsed. It never quotes the text, which
// may hold a secret.
type Error struct {
	Reason string
	Offset int
	Path   []string // set for a duplicate key or an outsized number
	Limit  bool     // the text broke a limit rather than the grammar
}

func (e *Error) Error() string { return fmt.Sprintf("%s (at byte %d)", e.Reason, e.Offset) }

// Parse parses a strict JSON text. Duplicate keys are an error.
func Parse(text string) (*Value, error) {
	p := Parser{MaxDepth: DefaultDepth}
	v, err := p.Parse(text)
	if err != nil {
		return nil, err
	}
	return v, nil
}

// MustParse is Parse for text that is known to be valid.
func MustParse(text string) *Value {
	v, err := Parse(text)
	if err != nil {
		panic("jsontree: " + err.Error())
	}
	return v
}

// Parser parses one text. The first group of fields configures it, and the second
// reports which mistakes it tolerated.
type Parser struct {
	MaxDepth       int
	Lenient        bool // accept trailing commas and raw control characters
	ListDuplicates bool // list duplicate keys rather than stop at the first

	TrailingComma bool
	RawControl    bool
	Duplicates    []string // JSON Pointers; the first value is kept

	s     string
	i     int
	path  []step
	arena strings.Builder

	block   []Value  // the values allocated last, with room for more
	members []Member // of the objects that are still open, outermost first
}

type step struct {
	key   string
	index int // -1 in an object
}

// Parse parses a text that holds exactly one value.
func (p *Parser) Parse(text string) (*Value, *Error) {
	v, end, err := p.ParseAt(text, 0)
	if err != nil {
		return nil, err
	}
	p.i = SkipSpace(text, end)
	if p.i < len(text) {
		return nil, p.fail("more text follows the first value")
	}
	return v, nil
}

// ParseAt parses the value at text[i] and returns the index after it.
func (p *Parser) ParseAt(text string, i int) (*Value, int, *Error) {
	p.s, p.i = text, i
	v, err := p.value()
	return v, p.i, err
}

func (p *Parser) fail(reason string) *Error { return &Error{Reason: reason, Offset: p.i} }

func (p *Parser) expected(what string) *Error {
	switch {
	case p.i >= len(p.s):
		return p.fail("the text is cut off")
	case p.s[p.i] == '\'':
		return p.fail("strings and keys need double quotes, not single ones")
	}
	return p.fail("expected " + what)
}

// currentPath returns the keys and indexes that lead to the value being parsed.
func (p *Parser) currentPath() []string {
	path := make([]string, len(p.path))
	for i, s := range p.path {
		path[i] = s.key
		if s.index >= 0 {
			path[i] = strconv.Itoa(s.index)
		}
	}
	return path
}

// take skips white space, reads the token if it comes next, and reports whether it did.
func (p *Parser) take(token string) bool {
	p.i = SkipSpace(p.s, p.i)
	if !strings.HasPrefix(p.s[p.i:], token) {
		return false
	}
	p.i += len(token)
	return true
}

func (p *Parser) value() (*Value, *Error) {
	switch {
	case p.take(`"`):
		s, err := p.string()
		return p.newValue(String, s), err
	case p.take("{"):
		return p.object()
	case p.take("["):
		v := p.newValue(Array, "")
		return v, p.parts("]", func() *Error { return p.item(v) })
	case p.take("true"):
		return NewBool(true), nil
	case p.take("false"):
		return NewBool(false), nil
	case p.take("null"):
		return NewNull(), nil
	}
	end, bounded := ScanNumber(p.s, p.i)
	if end == p.i {
		return nil, p.expected("a JSON value")
	}
	if !bounded {
		reason := fmt.Sprintf("a number may have at most %d characters and an exponent of at most %[1]d", MaxNumber)
		return nil, &Error{Reason: reason, Offset: p.i, Path: p.currentPath(), Limit: true}
	}
	v := p.newValue(Number, p.s[p.i:end])
	p.i = end
	return v, nil
}

// newValue allocates values in growing blocks, which is faster than one by one.
func (p *Parser) newValue(kind Kind, text string) *Value {
	const smallest, largest = 4, 64
	if len(p.block) == cap(p.block) {
		p.block = make([]Value, 0, min(max(2*cap(p.block), smallest), largest))
	}
	p.block = append(p.block, Value{Kind: kind, Text: text})
	return &p.block[len(p.block)-1]
}

// object gathers the members in p.members, and copies them once their number is known.
func (p *Parser) object() (*Value, *Error) {
	if p.members == nil {
		p.members = make([]Member, 0, 8)
	}
	v := p.newValue(Object, "")
	first := len(p.members)
	seen := keySet{}
	err := p.parts("}", func() *Error { return p.member(first, &seen) })
	v.Members = append(v.Members, p.members[first:]...)
	p.members = p.members[:first]
	return v, err
}

// parts reads what lies between the brackets of an array or object.
func (p *Parser) parts(closer string, part func() *Error) *Error {
	if len(p.path) >= p.MaxDepth {
		return &Error{Reason: fmt.Sprintf("values may be nested at most %d levels deep", p.MaxDepth), Offset: p.i, Limit: true}
	}
	if p.take(closer) {
		return nil
	}
	p.path = append(p.path, step{})
	for {
		if err := part(); err != nil {
			return err
		}
		if p.take(closer) {
			break
		}
		if !p.take(",") {
			return p.expected("a comma or " + closer)
		}
		if p.Lenient && p.take(closer) {
			p.TrailingComma = true
			break
		}
	}
	p.path = p.path[:len(p.path)-1]
	return nil
}

func (p *Parser) item(array *Value) *Error {
	p.path[len(p.path)-1] = step{index: len(array.Items)}
	item, err := p.value()
	array.Items = append(array.Items, item)
	return err
}

// member reads one member of the object whose members start at p.members[first].
func (p *Parser) member(first int, seen *keySet) *Error {
	if !p.take(`"`) {
		return p.expected("a key in double quotes")
	}
	key, err := p.string()
	if err != nil {
		return err
	}
	if !p.take(":") {
		return p.expected("a colon")
	}
	p.path[len(p.path)-1] = step{key: key, index: -1}
	value, err := p.value()
	switch {
	case err != nil:
		return err
	case !seen.has(p.members[first:], key):
		p.members = append(p.members, Member{key, value})
	case p.ListDuplicates:
		if len(p.Duplicates) < maxDuplicates {
			p.Duplicates = append(p.Duplicates, Pointer(p.currentPath()...))
		}
	default:
		return &Error{Reason: "the key " + Quote(key) + " appears twice", Offset: p.i, Path: p.currentPath()}
	}
	return nil
}

// maxDuplicates bounds the list, whose entries each repeat a whole path.
const maxDuplicates = 100

// keySet finds duplicate keys: by a scan in a small object, by a map in a large one.
type keySet struct{ keys map[string]bool }

func (s *keySet) has(members []Member, key string) bool {
	if len(members) < 16 {
		return slices.ContainsFunc(members, func(m Member) bool { return m.Key == key })
	}
	if s.keys == nil {
		s.keys = map[string]bool{}
	}
	for _, m := range members[len(s.keys):] {
		s.keys[m.Key] = true
	}
	return s.keys[key]
}

func (p *Parser) string() (string, *Error) {
	s, end, flaw := ScanString(p.s, p.i, SkipPlain(p.s, p.i), &p.arena)
	p.i = end
	switch flaw {
	case RawControl:
		if !p.Lenient {
			return "", p.fail(`a control character in a string must be escaped, as in \n`)
		}
		p.RawControl = true
	case Unclosed:
		return "", p.fail("the text is cut off inside a string")
	case BadEscape:
		return "", p.fail(`a string has an invalid escape; write a backslash as \\`)
	case BadUnicode:
		return "", p.fail("a string is not valid Unicode")
	}
	return s, nil
}
