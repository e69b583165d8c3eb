package plugin

import (
	"net/url"
	"slices"
	"strings"

	"github.com/helve/helve/internal/secret"
)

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
	return withoutShort(secrets)
}

// shortestKeyInPath is the length from which a part of a URL's path may be a key.
const shortestKeyInPath = 16

// likelySecrets returns what may be a secret in a command's arguments or a URL's path.
// These are guesses, so they are removed from errors and logs but not from results.
func (s Settings) likelySecrets() (secrets []string) {
	for i, argument := range s.Command {
		name, value, hasValue := strings.Cut(argument, "=")
		if !hasValue && strings.HasPrefix(name, "-") && i+1 < len(s.Command) {
			value = s.Command[i+1]
		}
		if secret.IsField(name) || strings.TrimLeft(name, "-") == "key" {
			secrets = append(secrets, value)
		}
		if header, content, _ := strings.Cut(argument, ":"); secret.IsField(header) {
			secrets = append(secrets, strings.TrimSpace(content))
		}
		for _, text := range []string{argument, value} {
			if u, err := url.Parse(text); err == nil && u.Host != "" {
				secrets = append(secrets, likelySecretsOf(u)...)
			}
		}
	}
	if u, err := url.Parse(s.URL); err == nil {
		secrets = append(secrets, likelySecretsOf(u)...)
	}
	return withoutShort(secrets)
}

func likelySecretsOf(u *url.URL) []string {
	password, _ := u.User.Password()
	secrets := []string{password, u.RawQuery}
	for part := range strings.SplitSeq(u.EscapedPath(), "/") {
		if len(part) >= shortestKeyInPath {
			secrets = append(secrets, part)
		}
	}
	return secrets
}

// withoutShort drops values that turn up in ordinary text, which masking them would garble.
func withoutShort(secrets []string) []string {
	return slices.DeleteFunc(secrets, func(text string) bool { return len(text) < 6 })
}

// scrubError is scrub for an error or a line of the log.
func (p reader) scrubError(text string) string { return p.scrubLikely(p.scrub(text)) }
