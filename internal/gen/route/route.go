// Package route reads a path as net/http, chi, gin, echo or swag writes it.
package route

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/suggest"
)

// Route is a method with a path in which every placeholder is {name}.
type Route struct {
	Method, Path string
	Placeholders []Placeholder
}

// Placeholder is a part of a path that a value fills.
type Placeholder struct {
	Name string
	// Pattern is what chi would have the whole value match, if anything.
	Pattern string
}

var (
	methods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions}
	name    = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)
)

// Parse reads a route.
func Parse(method, path string) (Route, error) {
	r := Route{Method: strings.ToUpper(method)}
	switch {
	case !slices.Contains(methods, r.Method):
		return r, fmt.Errorf("%q is not an HTTP method%s", method, cmp.Or(suggest.Hint(r.Method, methods), "; use one of "+strings.Join(methods, ", ")))
	case !strings.HasPrefix(path, "/"):
		return r, fmt.Errorf("the path %q does not start with a slash; write all of it, without a host", path)
	}
	for rest := strings.TrimSuffix(path, "{$}"); rest != ""; {
		var inside string
		switch startsSegment := strings.HasSuffix(r.Path, "/"); {
		case rest[0] == '{':
			end := closing(rest)
			if end < 0 {
				return r, errors.New("the path has a { without its }; close it")
			}
			inside = rest[1:end]
			rest = rest[end+1:]
		case startsSegment && (rest[0] == ':' || rest[0] == '*'):
			end := strings.IndexByte(rest+"/", '/')
			inside = rest[1:end]
			if rest[:end] == "*" {
				inside = "path"
			}
			rest = rest[end:]
		case strings.ContainsAny(rest[:1], "}?# \t"):
			return r, fmt.Errorf("the path cannot have %q there; write the path alone, and give a query as parameters", rest[0])
		default:
			if strings.HasPrefix(rest, `\:`) { // a colon that gin and echo take as it is
				rest = rest[1:]
			}
			r.Path += rest[:1]
			rest = rest[1:]
			continue
		}
		if err := r.add(inside); err != nil {
			return r, err
		}
	}
	return r, nil
}

// closing finds the partner of the first brace. A pattern may have braces of its own.
func closing(text string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

func (r *Route) add(inside string) error {
	var p Placeholder
	p.Name, p.Pattern, _ = strings.Cut(inside, ":")
	p.Name = strings.TrimSuffix(strings.TrimSuffix(p.Name, "..."), "+")
	if !name.MatchString(p.Name) {
		return fmt.Errorf("%q cannot name a part of the path; write one such as {id}", p.Name)
	}
	if _, taken := r.Placeholder(p.Name); taken {
		return fmt.Errorf("the path has {%s} twice; rename one", p.Name)
	}
	if p.Pattern != "" {
		p.Pattern = "^(?:" + strings.TrimSuffix(strings.TrimPrefix(p.Pattern, "^"), "$") + ")$"
		if _, err := regexp.Compile(p.Pattern); err != nil {
			return fmt.Errorf("the pattern of {%s}: %w; mend or remove it", p.Name, err)
		}
	}
	r.Path += "{" + p.Name + "}"
	r.Placeholders = append(r.Placeholders, p)
	return nil
}

// Placeholder returns the one that has the name.
func (r Route) Placeholder(name string) (Placeholder, bool) {
	if i := slices.IndexFunc(r.Placeholders, func(p Placeholder) bool { return p.Name == name }); i >= 0 {
		return r.Placeholders[i], true
	}
	return Placeholder{}, false
}
