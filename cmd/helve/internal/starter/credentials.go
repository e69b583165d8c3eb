package starter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// Credentials are the settings that sign a source's requests in. They are zero if the
// description has no scheme that Helve supports.
type Credentials struct {
	// Schemes are the names that the description gives them.
	Schemes []string
	// Auth and Headers are the entries of those two settings, each a line of YAML.
	Auth, Headers []string
	// Variables are the environment variables that they read.
	Variables []string

	// tokenURL is where a client secret is sent, if there is one.
	tokenURL string
}

// credentialsFor picks the way to sign in that most operations accept.
// It gives an error if the description has schemes, and Helve supports none.
func credentialsFor(root *jsontree.Value, source, server string) (Credentials, error) {
	schemes := readSchemes(root, server)
	choices := readChoices(root, schemes)
	if len(schemes) == 0 {
		return Credentials{}, nil
	}
	if len(choices) == 0 {
		return Credentials{}, fmt.Errorf("no credentials are set, since the security scheme %q is not one that Helve knows", schemes[0].name)
	}
	best := slices.MinFunc(choices, func(a, b *choice) int {
		return cmp.Or(b.operations-a.operations, cmp.Compare(a.schemes[0].kind, b.schemes[0].kind))
	})
	// The prefix keeps a description from choosing, by its title, a variable that holds another secret.
	stem := "HELVE_" + strings.ToUpper(source) + "_"
	var c Credentials
	for _, s := range best.schemes {
		c.add(s, stem)
	}
	return c, nil
}

// choice is some schemes that sign a request in together, in the order of their kinds.
type choice struct {
	schemes    []*scheme
	operations int // how many accept it
}

// readChoices returns the ways to sign in that Helve supports, in the description's order.
func readChoices(root *jsontree.Value, schemes []*scheme) (choices []*choice) {
	byName := map[string]*scheme{}
	for _, s := range schemes {
		byName[s.name] = s
	}
	known := map[string]*choice{}
	for _, requirement := range requirements(root) {
		var together []*scheme
		var names []string
		for _, m := range requirement.Fields() {
			s := cmp.Or(byName[m.Key], &scheme{kind: unsupported})
			s.scopes = append(s.scopes, m.Value.Strings()...)
			together = append(together, s)
			names = append(names, m.Key)
		}
		slices.SortStableFunc(together, func(a, b *scheme) int { return cmp.Compare(a.kind, b.kind) })
		if !canSendTogether(together) {
			continue
		}
		slices.Sort(names)
		id := fmt.Sprintf("%q", names)
		if known[id] == nil {
			known[id] = &choice{schemes: together}
			choices = append(choices, known[id])
		}
		known[id].operations++
	}
	if choices != nil {
		return choices
	}
	// Many descriptions define a scheme and never require it.
	for _, s := range schemes {
		if s.kind != unsupported {
			choices = append(choices, &choice{schemes: []*scheme{s}})
		}
	}
	return choices
}

// requirements returns each way to sign in, once for each operation that accepts it.
func requirements(root *jsontree.Value) (all []*jsontree.Value) {
	const mostForOne = 20
	for _, path := range root.Get("paths").Fields() {
		for _, operation := range path.Value.Fields() {
			if operation.Value.Is(jsontree.Object) && !strings.HasPrefix(operation.Key, "x-") {
				accepted := cmp.Or(operation.Value.Get("security"), root.Get("security")).List()
				all = append(all, accepted[:min(len(accepted), mostForOne)]...)
			}
		}
	}
	return all
}

// canSendTogether reports whether one source can carry all of some schemes.
func canSendTogether(schemes []*scheme) bool {
	taken := map[string]bool{}
	for _, s := range schemes {
		place := "authorization"
		switch s.kind {
		case unsupported:
			return false
		case headerKey:
			place = strings.ToLower(s.key)
		case cookieKey, queryKey:
			place = "auth.api_key" // there is one such setting
		default:
		}
		if taken[place] {
			return false
		}
		taken[place] = true
	}
	return len(schemes) > 0
}

// add adds the settings for one scheme. The names of its variables start with stem.
func (c *Credentials) add(s *scheme, stem string) {
	variable := func(prefix, name string) string {
		name = strings.Replace(stem+name, "_API_API_", "_API_", 1)
		for slices.Contains(c.Variables, name) {
			name += "_"
		}
		c.Variables = append(c.Variables, name)
		return `"` + prefix + "${" + name + `}"`
	}
	auth := func(format string, args ...any) { c.Auth = append(c.Auth, fmt.Sprintf(format, args...)) }
	c.Schemes = append(c.Schemes, s.name)
	switch s.kind {
	case bearer, issuedToken:
		if s.key == "" && s.prefix == "" {
			auth("bearer: %s", variable("", "TOKEN"))
		} else {
			c.Headers = append(c.Headers, "Authorization: "+variable(s.prefix, "TOKEN"))
		}
	case basic:
		auth("basic: {user: %s, password: %s}", variable("", "USER"), variable("", "PASSWORD"))
	case clientCredentials:
		c.tokenURL = s.tokenURL
		auth("oauth2:")
		auth("  token_url: %s", value(s.tokenURL))
		auth("  client_id: %s", variable("", "CLIENT_ID"))
		auth("  client_secret: %s", variable("", "CLIENT_SECRET"))
		slices.Sort(s.scopes)
		if s.scopes != nil {
			auth("  scopes: %s", list(slices.Compact(s.scopes)))
		}
	case headerKey:
		c.Headers = append(c.Headers, key(s.key)+": "+variable("", variableFor(s.key)))
	case cookieKey:
		auth("api_key: {in: cookie, name: %s, value: %s}", value(s.key), variable("", variableFor(s.key)))
	case queryKey:
		auth("api_key: {in: query, name: %s, value: %s}", value(s.key), variable("", variableFor(s.key)))
	case unsupported:
	}
}

// variableFor returns the end of a variable's name, as API_KEY for the header X-Api-Key.
func variableFor(key string) string {
	name := strings.TrimPrefix(strings.ToLower(strings.Join(naming.Words(key), "_")), "x_")
	if !plainWord.MatchString(name) {
		return "KEY"
	}
	return strings.ToUpper(name)
}
