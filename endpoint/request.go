package endpoint

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/pathtemplate"
)

// request is a request before it has its credentials.
type request struct {
	method, url    string
	route          string // the path, with its placeholders
	query, cookies []pair
	header         http.Header
	body           []byte
	// arguments are those of its tool, for a note on how to get the next page.
	arguments []argument

	// isRead says that a failure is a plain error, and never an unknown outcome.
	isRead bool
	// mayRepeat says that the request is a read that is safe to send again.
	mayRepeat      bool
	idempotencyKey string
	keyRule        keyRule
	// secrets are values in the request that must not come back. Sending adds its credentials.
	secrets []string
}

// problems are the arguments that cannot go into a request.
type problems []helve.Problem

func (p *problems) add(name string, err error) {
	if err != nil {
		*p = append(*p, helve.Problem{Path: jsontree.Pointer(name), Message: err.Error()})
	}
}

func (p problems) err() error {
	if p == nil {
		return nil
	}
	return &helve.Failure{Code: helve.CodeInvalidArguments, Message: "No request was sent. Correct the arguments and call again:", Problems: p}
}

func (b *binding) request(args *jsontree.Value) (*request, error) {
	if b.base == "" {
		return nil, errors.New("no request was sent: the service has no base URL, which its operator must configure")
	}
	r := &request{method: b.op.Method, route: b.op.Path, header: http.Header{}, arguments: b.arguments, keyRule: b.keyRule}
	var faults problems
	segments := map[string]string{}
	for _, m := range args.Members {
		i, declared := b.byName[m.Key]
		if !declared {
			continue
		}
		if a := b.arguments[i]; a.in == InPath {
			segment, err := b.pathValue(a, b.patternOf(a), m.Value)
			segments[a.key] = segment
			faults.add(a.name, err)
		} else if !m.Value.Is(jsontree.Null) {
			faults.add(a.name, b.place(r, a, m.Value))
		}
	}
	if b.op.Body != nil {
		b.writeBody(r, args, &faults)
	}
	if faults != nil {
		return nil, faults.err()
	}
	return r, r.locate(b.base, b.op.Path, segments)
}

// place puts a query, header or cookie parameter into the request.
func (b *binding) place(r *request, a argument, v *jsontree.Value) error {
	switch a.in {
	case InHeader:
		value := a.inline(InHeader, a.key, v, verbatim)
		if strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
			return errors.New("a header cannot hold a line break or other control character")
		}
		r.header.Set(a.key, value)
	case InQuery, InCookie:
		pairs := a.pairs(a.in, a.key, v)
		if slices.ContainsFunc(pairs, func(p pair) bool { return b.belongsToAnother(a, p.key) }) {
			return errors.New("one of its keys is the name of another parameter")
		}
		if a.in == InQuery {
			r.query = append(r.query, pairs...)
		} else {
			r.cookies = append(r.cookies, pairs...)
		}
	}
	return nil
}

// belongsToAnother reports whether a key of an exploded object would stand for a
// parameter that a rule has checked, or for a credential.
func (b *binding) belongsToAnother(a argument, key string) bool {
	return key != a.key && (b.service.supplies(a.in, key) ||
		slices.ContainsFunc(b.arguments, func(other argument) bool {
			return other.in == a.in && other.key != a.key && strings.EqualFold(other.key, key)
		}))
}

// dots matches a segment that a server resolves, also after it has decoded slashes.
var dots = regexp.MustCompile(`(^|[/\\])\.\.?([/\\]|$)`)

// pathValue returns a value as it goes in the path. With a pattern, it keeps its slashes.
func (b *binding) pathValue(a argument, pattern pathtemplate.Pattern, v *jsontree.Value) (string, error) {
	escaped := a.inline(InPath, a.key, v, escape)
	if pattern != "" {
		escaped = a.inline(InPath, a.key, v, escapeBetweenSlashes)
	}
	return escaped, b.checkPathValue(v, escaped, pattern)
}

func (b *binding) checkPathValue(v *jsontree.Value, escaped string, pattern pathtemplate.Pattern) error {
	plain, _ := url.PathUnescape(escaped)
	switch {
	case plain == "", v.Is(jsontree.Null), v.Is(jsontree.String) && v.Text == "":
		return errors.New("a path value cannot be empty")
	case dots.MatchString(plain):
		return errors.New(`a path value cannot be "." or "..", or have one between slashes`)
	case pattern != "":
		return pattern.Check(plain)
	case b.service.Handler != nil && strings.Contains(plain, "/"):
		// Some routers, such as gin, match the path after it is decoded.
		return errors.New("a path value cannot hold a slash")
	}
	return nil
}

// locate sets the URL from a path's template and its escaped values.
func (r *request) locate(base, template string, values map[string]string) error {
	template, _, _ = strings.Cut(template, "#") // descriptions use one to tell operations apart
	template, query, _ := strings.Cut(template, "?")
	fill := func(template string) (filled string) {
		names := placeholder.FindAllStringSubmatch(template, -1)
		for i, literal := range placeholder.Split(template, -1) {
			filled += unsafeInURL.ReplaceAllStringFunc(literal, escape)
			if i < len(names) {
				filled += values[names[i][1]]
			}
		}
		return filled
	}
	r.url = fill(template)
	if dots.MatchString(r.url) {
		return errors.New(`no request was sent: its path would have a "." or ".." segment`)
	}
	r.url = base + r.url
	if query != "" {
		r.url += "?" + fill(query)
	}
	return nil
}

// unsafeInURL matches what would make net/url escape a path afresh, and lose the escapes in it.
var unsafeInURL = regexp.MustCompile(`[^A-Za-z0-9\-._~!$&'()*+,;=:@/%\[\]]+`)
