package swag

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Param is one @Param.
type Param struct {
	// In is path, query, header, cookie, body or formData.
	Name, In, Type string
	Required       bool
	Description    string
	// Attributes has what is inside default(…) and its like, by its name in lower case.
	Attributes map[string]string
}

var (
	router = regexp.MustCompile(`^(\S+)\s+\[\s*(\w+)\s*\]`)
	// A generic type may have spaces between its brackets.
	param          = regexp.MustCompile(`^(\S+)\s+(\w+)\s+(\S(?:[^"]*?\S)??)\s+((?i:true|false|required|optional))(?:\s+(.*))?$`)
	paramAttribute = regexp.MustCompile(`(\w+)\(((?:[^()]|\([^()]*\))*)\)`)
	quoted         = regexp.MustCompile(`^"(.*?)"(?:\s*$|\s*\w+\(|\s+//)`)
	locations      = []string{"path", "query", "header", "cookie", "body", "formData"}
)

// ParseRouter reads the text of a @Router.
func ParseRouter(text string) (method, path string, err error) {
	m := router.FindStringSubmatch(text)
	if m == nil {
		return "", "", errors.New("this is not a route; write @Router /path [method]")
	}
	return m[2], m[1], nil
}

// ParseParam reads the text of a @Param.
func ParseParam(text string) (Param, error) {
	m := param.FindStringSubmatch(text)
	if m == nil {
		return Param{}, errors.New(`this is not a parameter; write @Param NAME LOCATION TYPE true|false "description"`)
	}
	i := slices.IndexFunc(locations, func(in string) bool { return strings.EqualFold(in, m[2]) })
	if i < 0 {
		return Param{}, fmt.Errorf("%q is not a location; use one of %s", m[2], strings.Join(locations, ", "))
	}
	p := Param{Name: m[1], In: locations[i], Type: m[3], Attributes: map[string]string{}}
	p.Required = strings.EqualFold(m[4], "true") || strings.EqualFold(m[4], "required")
	rest := m[5]
	if inside, ok := strings.CutPrefix(rest, `"`); ok {
		// Quotes inside a description are seldom escaped, so it ends at the quote that an
		// attribute follows.
		end := strings.IndexByte(inside, '"')
		if q := quoted.FindStringSubmatch(rest); q != nil {
			end = len(q[1])
		}
		if end < 0 {
			return Param{}, errors.New("the description has no closing quote; add one")
		}
		p.Description = strings.TrimSpace(strings.NewReplacer(`\"`, `"`, `\n`, "\n").Replace(inside[:end]))
		rest = inside[end+1:]
	}
	for _, a := range paramAttribute.FindAllStringSubmatch(rest, -1) {
		name := strings.Replace(strings.ToLower(a[1]), "inum", "imum", 1) // swag's own docs once said mininum
		p.Attributes[name] = strings.Trim(strings.TrimSpace(a[2]), `"`)
	}
	return p, nil
}

var mediaTypes = map[string]string{
	"json": "application/json", "json-api": "application/vnd.api+json", "json-stream": "application/x-json-stream",
	"x-www-form-urlencoded": "application/x-www-form-urlencoded", "mpfd": "multipart/form-data",
	"xml": "text/xml", "plain": "text/plain", "html": "text/html", "event-stream": "text/event-stream",
	"octet-stream": "application/octet-stream", "png": "image/png", "jpeg": "image/jpeg", "gif": "image/gif",
	"*/*": "application/json",
}

// MediaType returns the media type that a word of @Accept stands for, or "".
func MediaType(word string) string {
	if full, ok := mediaTypes[strings.ToLower(word)]; ok || !strings.Contains(word, "/") {
		return full
	}
	return word
}
