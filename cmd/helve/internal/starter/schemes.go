package starter

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
)

// kind is a way to sign in. Of those that an API accepts, the first here is taken.
type kind int

const (
	bearer kind = iota
	clientCredentials
	headerKey
	basic
	issuedToken // the API has a flow for people, and the operator brings a token from it
	cookieKey
	queryKey // last, since addresses end up in logs
	unsupported
)

// scheme is one of a description's security schemes.
type scheme struct {
	name string
	kind kind
	// key is the name of the header, cookie or parameter, and prefix goes before its value.
	key, prefix string
	tokenURL    string
	scopes      []string
}

func readSchemes(root *jsontree.Value, server string) (schemes []*scheme) {
	for _, m := range cmp.Or(root.At("components", "securitySchemes"), root.Get("securityDefinitions")).Fields() {
		definition := m.Value
		if pointer, isLocal := strings.CutPrefix(definition.Get("$ref").Str(), "#"); isLocal {
			definition = root.At(jsontree.SplitPointer(pointer)...)
		}
		s := readScheme(m.Key, definition, server)
		s.name = m.Key
		schemes = append(schemes, &s)
	}
	return schemes
}

func readScheme(name string, definition *jsontree.Value, server string) scheme {
	word := func(key string) string { return strings.ToLower(strings.TrimSpace(definition.Get(key).Str())) }
	switch word("type") {
	case "basic":
		return scheme{kind: basic}
	case "http":
		return httpScheme(word("scheme"))
	case "apikey":
		return keyScheme(word("in"), definition.Get("name").Str(), name+" "+definition.Get("description").Str())
	case "oauth2":
		tokenURL := definition.At("flows", "clientCredentials", "tokenUrl").Str()
		if word("flow") == "application" {
			tokenURL = definition.Get("tokenUrl").Str()
		}
		return oauthScheme(tokenURL, server)
	case "openidconnect":
		return scheme{kind: issuedToken}
	}
	return scheme{kind: unsupported}
}

func httpScheme(name string) scheme {
	switch name {
	case "bearer":
		return scheme{kind: bearer}
	case "basic":
		return scheme{kind: basic}
	case "token":
		return scheme{kind: bearer, prefix: "Token "}
	}
	return scheme{kind: unsupported}
}

var (
	// statedPrefix matches, for one: Token-based authentication with required prefix "Token".
	statedPrefix   = regexp.MustCompile("(?i)\\b(?:prefix|prepend)[^\"'`.]*[\"'`]([a-z]{1,20}) ?[\"'`]")
	mentionsBearer = regexp.MustCompile(`(?i)bearer|jwt`)
)

// keyScheme reads an API key. OpenAPI 2 has no other way to describe a bearer token, so
// only the words about a key in Authorization tell what goes before it.
func keyScheme(in, key, words string) scheme {
	switch {
	case !httpguts.ValidHeaderFieldName(key) && in != "query", key == "":
		return scheme{kind: unsupported}
	case in == "query":
		return scheme{kind: queryKey, key: key}
	case in == "cookie":
		return scheme{kind: cookieKey, key: key}
	case in != "header":
		return scheme{kind: unsupported}
	case !strings.EqualFold(key, "Authorization"):
		return scheme{kind: headerKey, key: key}
	}
	s := scheme{kind: bearer, key: "Authorization"}
	if stated := statedPrefix.FindStringSubmatch(words); stated != nil && !strings.EqualFold(stated[1], "bearer") {
		s.prefix = stated[1] + " "
	} else if mentionsBearer.MatchString(words) {
		s.key = ""
	}
	return s
}

func oauthScheme(tokenURL, server string) scheme {
	base, err := url.Parse(server)
	if err != nil || tokenURL == "" {
		return scheme{kind: issuedToken}
	}
	resolved, err := base.Parse(tokenURL)
	if err != nil || !document.IsURL(resolved.String()) {
		return scheme{kind: issuedToken}
	}
	return scheme{kind: clientCredentials, tokenURL: resolved.String()}
}
