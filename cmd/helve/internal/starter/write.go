package starter

import (
	_ "embed"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/helve/helve/internal/printable"
)

//go:embed helve.yaml.tmpl
var layout string

// Write writes the configuration. Whatever comes from the description stays text in it.
func (p *Plan) Write(w io.Writer) error {
	functions := template.FuncMap{"key": key, "value": value, "comment": printable.Line, "join": strings.Join, "upper": strings.ToUpper}
	return template.Must(template.New("").Funcs(functions).Parse(layout)).Execute(w, p)
}

// needsNoQuotes matches text that YAML reads as it stands, also between brackets.
var needsNoQuotes = regexp.MustCompile(`^[A-Za-z_/][\w./-]*(:[\w./-]+)*$`)

// key returns text as a key in YAML.
func key(text string) string {
	isKeyword := slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}, strings.ToLower(text))
	if needsNoQuotes.MatchString(text) && !isKeyword {
		return text
	}
	return strconv.Quote(text) // YAML has all of Go's escapes
}

// value returns text as a value in the configuration, where it must not read a variable or a file.
func value(text string) string { return key(strings.ReplaceAll(text, "${", "$${")) }

func list(texts []string) string {
	var values []string
	for _, text := range texts {
		values = append(values, value(text))
	}
	return "[" + strings.Join(values, ", ") + "]"
}
