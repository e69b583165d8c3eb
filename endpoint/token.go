package endpoint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/secret"
)

// This file finds the parameters by which a description asks for the caller's credential,
// although it has no security scheme for them. A model has no such value.

var (
	tokenName = regexp.MustCompile(`(?i)^(x-)?(((access|auth|api|bearer|oauth)[-_]?)?token|api[-_]?key)$`)
	// credentialWords say that a token is the caller's own.
	credentialWords = regexp.MustCompile(`(?i)auth|\bapi\b|access.token|bearer|credential|\byour\b`)
	// subjectWords say that a token is what the call is about.
	subjectWords = regexp.MustCompile(`(?i)invit|verif|confirm|reset|activat|subscri|revo[kc]|introspect|captcha|device|push|` +
		`card|payment|shar(e|ing)|pag(e|ing|ina)|cursor|continu|\bto (check|delete|exchange|inspect|validate)`)
)

// isAuthenticated reports whether the service's requests carry a secret.
func (s *Service) isAuthenticated() bool {
	for name := range s.Header {
		if secret.IsName(name) {
			return true
		}
	}
	return slices.ContainsFunc(s.Credentials, func(c Credential) bool { return c.In != InHeader || secret.IsName(c.Name) })
}

// asksForCredential reports whether a required parameter or field stands for the credential
// that the service sends anyway.
func (b *binding) asksForCredential(in Location, name, description string) bool {
	if !tokenName.MatchString(name) || slices.Contains(b.op.AskFor, name) || !b.service.isAuthenticated() {
		return false
	}
	sentence, _, _ := strings.Cut(description, ". ") // later ones may list scopes, such as invites:write
	switch {
	case subjectWords.MatchString(sentence):
		return false
	case in == InBody && b.body == jsonBody: // a field there is nearly always data
		return strings.Contains(strings.ToLower(sentence), "authentication")
	case credentialWords.MatchString(sentence):
		return true
	}
	const shortestExplanation = 4 // words
	return len(strings.Fields(sentence)) < shortestExplanation && !subjectWords.MatchString(b.op.Path)
}
