// Package secret keeps secrets out of text that is shown, logged or sent to a model.
package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/helve/helve/internal/jsontree"
)

// Masked stands in for a secret.
const Masked = "[secret]"

// IsName reports whether a header or variable is named like one that holds a secret.
func IsName(name string) bool {
	name = strings.ToLower(name)
	words := []string{"auth", "key", "token", "secret", "pass", "cookie", "session", "signature", "credential"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

var (
	secretEndings = []string{
		"password", "passwd", "passphrase", "secret", "token", "authorization", "authorizationheader",
		"apikey", "privatekey", "secretkey", "accesskey", "signingkey", "encryptionkey",
	}
	// markerEndings are those of tokens that only mark a place in a list, or one request.
	markerEndings = []string{
		"pagetoken", "paginationtoken", "pagingtoken", "nexttoken", "previoustoken", "continuetoken", "continuationtoken",
		"cursortoken", "synctoken", "skiptoken", "deltatoken", "resumetoken", "idempotencytoken",
	}
)

// IsField reports whether a field of some JSON is named like a secret. It is stricter than
// IsName, since fields such as "author", "key" and "page_token" are common, and worth showing.
func IsField(name string) bool {
	name = strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	for _, repeat := range []string{"confirmation", "confirm", "again"} {
		name = strings.TrimSuffix(name, repeat)
	}
	endsIn := func(ending string) bool { return strings.HasSuffix(name, ending) }
	return slices.ContainsFunc(secretEndings, endsIn) && !slices.ContainsFunc(markerEndings, endsIn)
}

// Scrubber masks some secrets in any text. It is safe for concurrent use.
type Scrubber func(text string) string

// NewScrubber returns a scrubber that knows each secret as it is, and as JSON, Go and URLs quote it.
func NewScrubber(secrets ...string) Scrubber {
	var forms []string
	for _, s := range secrets {
		if s == "" {
			continue
		}
		forHTML, _ := json.Marshal(s) // a string always marshals
		for _, quoted := range []string{jsontree.Quote(s), string(forHTML), strconv.Quote(s)} {
			inner := quoted[1 : len(quoted)-1]
			forms = append(forms, inner, strings.ReplaceAll(inner, "/", `\/`))
		}
		inQuery := url.QueryEscape(s)
		forms = append(forms, s, inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(s))
	}
	// The longest goes first, in case one secret begins with another.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	var pairs []string
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, Masked)
	}
	if pairs == nil {
		return func(text string) string { return text }
	}
	return strings.NewReplacer(pairs...).Replace
}

// InCredential returns the parts of a credential's value that must not come back.
func InCredential(value string) []string {
	scheme, token, found := strings.Cut(value, " ")
	if found && (strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic") || strings.EqualFold(scheme, "token")) {
		value = token
	}
	secrets := []string{value}
	if plain, err := base64.StdEncoding.DecodeString(token); err == nil && scheme == "Basic" {
		user, password, _ := strings.Cut(string(plain), ":")
		secrets = append(secrets, cmp.Or(password, user))
	}
	// A very short secret would match ordinary text everywhere.
	return slices.DeleteFunc(secrets, func(s string) bool { return len(s) < 4 })
}
