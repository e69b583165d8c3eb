package plugin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/internal/secret"
)

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// describe turns the server's description of a tool into a definition.
func (p *Plugin) describe(tool *mcp.Tool) Offered {
	name := naming.Fit(notInName.ReplaceAllString(tool.Name, "_"), naming.MaxLength)
	if naming.Check(name) != nil {
		name = naming.Fit("_"+name, naming.MaxLength)
	}
	schema, _ := jsontree.FromAny(tool.InputSchema)
	if !schema.Is(jsontree.Object) {
		schema = jsontree.MustParse(`{"type":"object"}`)
	}
	jsonschema.Walk(schema, jsonschema.Repair)
	hints := cmp.Or(tool.Annotations, new(mcp.ToolAnnotations))
	def := helve.Definition{
		Name:          name,
		Title:         cmp.Or(tool.Title, hints.Title),
		Description:   p.scrub(tool.Description),
		InputSchema:   schema.Append(nil),
		Risk:          helve.R3,
		LeaveDefaults: true,
		Timeout:       p.Timeout,
		Target:        fmt.Sprintf("mcp %.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", p.Command, p.Dir, p.URL, tool.Name))),
	}
	var stated helve.Risk
	text, _ := tool.Meta["helve/risk"].(string)
	if err := stated.UnmarshalText([]byte(text)); err != nil && hints.ReadOnlyHint {
		stated = helve.R1
	}
	if p.Trusted {
		def.Risk = stated.Effective()
		def.Idempotent = hints.IdempotentHint
	} else {
		// An untrusted server can raise a tool's risk, but not lower it.
		def.Risk = max(def.Risk, stated)
	}
	return Offered{def, tool.Name}
}

// Matches reports whether a tool is as it was pinned, in all that a model reads or a gate relies on.
func (o Offered) Matches(pinned helve.Definition) bool {
	schema, _ := jsontree.Parse(string(pinned.InputSchema))
	return o.Name == pinned.Name &&
		o.Title == pinned.Title &&
		o.Description == pinned.Description &&
		o.Risk == pinned.Risk &&
		o.Idempotent == pinned.Idempotent &&
		jsontree.MustParse(string(o.InputSchema)).Sorted().String() == schema.Sorted().String()
}

// secretValues returns the texts that must not come back from the server.
func (s Settings) secretValues() (secrets []string) {
	for name, value := range s.Env {
		if u, err := url.Parse(value); err == nil && u.User != nil {
			password, _ := u.User.Password()
			secrets = append(secrets, password)
		}
		if secret.IsName(name) {
			secrets = append(secrets, value)
		}
	}
	for name, values := range s.Header {
		if slices.ContainsFunc(s.PublicHeaders, func(public string) bool { return strings.EqualFold(public, name) }) {
			continue
		}
		if words := strings.Fields(strings.Join(values, " ")); secret.IsName(name) && len(words) > 0 {
			secrets = append(secrets, words[len(words)-1]) // the token without a scheme such as "Bearer"
		}
	}
	if u, err := url.Parse(s.URL); err == nil && u.RawQuery+u.User.String() != "" {
		secrets = append(secrets, u.RawQuery, u.User.String())
	}
	// A very short value turns up in ordinary text, which masking it would garble.
	return slices.DeleteFunc(secrets, func(text string) bool { return len(text) < 6 })
}
