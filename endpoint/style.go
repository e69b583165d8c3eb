package endpoint

import (
	"net/url"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// styles are those that each location allows, with its default first.
var styles = map[Location][]string{
	InPath:   {"simple", "label", "matrix", "spaceDelimited", "pipeDelimited", "tabDelimited"},
	InQuery:  {"form", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject"},
	InHeader: {"simple", "spaceDelimited", "pipeDelimited", "tabDelimited"},
	InCookie: {"form"},
}

var delimiters = map[string]string{"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}

// escape leaves only what has no meaning anywhere in a URL.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeBetweenSlashes is escape for a value of several path segments. A colon is still
// escaped, since some services read what follows one as another method.
func escapeBetweenSlashes(text string) string { return strings.ReplaceAll(escape(text), "%2F", "/") }

// harmlessInQuery restores the reserved characters that can neither end a value nor change it.
var harmlessInQuery = strings.NewReplacer(
	"%2F", "/", "%3A", ":", "%3F", "?", "%40", "@", "%21", "!", "%24", "$", "%27", "'", "%28", "(", "%29", ")", "%2A", "*", "%2C", ",", "%3D", "=")

func verbatim(text string) string { return text }

func (e Encoding) explodes(in Location) bool {
	if e.Explode != nil {
		return *e.Explode
	}
	return e.Style == "form" || e.Style == "" && in != InPath && in != InHeader
}

// text returns a scalar as it is written in a request, and any other value as JSON.
func text(v *jsontree.Value) string {
	if v.Is(jsontree.String) {
		return v.Text
	}
	return v.String()
}

// joined writes a value as one text. separator goes between items or members, and
// afterKey between a member's key and its value.
func (e Encoding) joined(v *jsontree.Value, separator, afterKey string, escape func(string) string) string {
	if e.MediaType != "" && kindOf(e.MediaType) == jsonBody {
		return escape(v.String())
	}
	if delimiter, ok := delimiters[e.Style]; ok {
		separator, afterKey = escape(delimiter), escape(delimiter)
	}
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, escape(text(item)))
	}
	for _, m := range v.Members {
		parts = append(parts, escape(m.Key)+afterKey+escape(text(m.Value)))
	}
	if v.Is(jsontree.Array) || v.Is(jsontree.Object) {
		return strings.Join(parts, separator)
	}
	return escape(text(v))
}

// inline writes a value for a path or a header.
func (e Encoding) inline(in Location, key string, v *jsontree.Value, escape func(string) string) string {
	exploded := e.explodes(in)
	name := ";" + escape(key) + "="
	switch {
	case e.Style == "label" && exploded:
		return "." + e.joined(v, ".", "=", escape)
	case e.Style == "label":
		return "." + e.joined(v, ",", ",", escape)
	case e.Style == "matrix" && exploded && v.Is(jsontree.Object):
		return ";" + e.joined(v, ";", "=", escape)
	case e.Style == "matrix" && exploded:
		return name + e.joined(v, name, "", escape)
	case e.Style == "matrix":
		return name + e.joined(v, ",", ",", escape)
	case exploded:
		return e.joined(v, ",", "=", escape)
	}
	return e.joined(v, ",", ",", escape)
}

// pair has a key that is not escaped yet, and a value that is.
type pair struct{ key, value string }

// pairs writes a value for a query, a cookie or a form.
func (e Encoding) pairs(in Location, key string, v *jsontree.Value) []pair {
	pairs := e.escapedPairs(in, key, v)
	if e.AllowReserved && in != InCookie {
		for i := range pairs {
			pairs[i].value = harmlessInQuery.Replace(pairs[i].value)
		}
	}
	return pairs
}

func (e Encoding) escapedPairs(in Location, key string, v *jsontree.Value) (pairs []pair) {
	switch {
	case e.MediaType != "" && kindOf(e.MediaType) == jsonBody, v.IsScalar():
	case e.Style == "deepObject":
		return deep(key, v)
	case e.explodes(in):
		for _, item := range v.Items {
			pairs = append(pairs, pair{key, escape(text(item))})
		}
		for _, m := range v.Members {
			if m.Value.Is(jsontree.Object) {
				pairs = append(pairs, deep(m.Key, m.Value)...)
			} else {
				pairs = append(pairs, e.escapedPairs(in, m.Key, m.Value)...)
			}
		}
		return pairs
	}
	return []pair{{key, e.joined(v, ",", ",", escape)}}
}

// deep writes a value in the style deepObject, as in key[a][0]=1.
func deep(key string, v *jsontree.Value) (pairs []pair) {
	for i, item := range v.Items {
		pairs = append(pairs, deep(key+"["+jsontree.NewInt(i).Text+"]", item)...)
	}
	for _, m := range v.Members {
		pairs = append(pairs, deep(key+"["+m.Key+"]", m.Value)...)
	}
	if v.IsScalar() {
		return []pair{{key, escape(v.Text)}}
	}
	return pairs
}

func encode(pairs []pair, separator string) string {
	parts := make([]string, len(pairs))
	for i, p := range pairs {
		parts[i] = escape(p.key) + "=" + p.value
	}
	return strings.Join(parts, separator)
}
