package delegation

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/golang-jwt/jwt/v5"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
)

// Signer makes tokens for one service.
type Signer struct {
	// Key is a secret or a private key.
	Key Key
	// Audience names the service. Any other refuses the token.
	Audience string
	// Issuer is [DefaultIssuer] by default.
	Issuer string
	// Lifetime is five minutes by default, and at most an hour.
	Lifetime time.Duration
}

func (s Signer) check() error {
	switch {
	case s.Key.signing == nil:
		return errors.New("delegation: signing needs a secret or a private key")
	case s.Audience == "":
		return errors.New("delegation: signing needs an audience")
	case s.Lifetime != 0 && (s.Lifetime < time.Second || s.Lifetime > time.Hour):
		return errors.New("delegation: a token's lifetime must be from a second to an hour")
	}
	return nil
}

// Sign returns a token that says a call is made for p.
func (s Signer) Sign(p helve.Principal) (string, error) {
	if err := s.check(); err != nil {
		return "", err
	}
	switch {
	case p.ID == "":
		return "", errors.New("this tool acts for a user, and the call has none")
	case !utf8.ValidString(p.ID): // JSON would replace the bad bytes, which could give another user's id
		return "", errors.New("the user's id is not valid UTF-8")
	}
	now := time.Now()
	claims := jwt.MapClaims{
		"sub": p.ID,
		"aud": s.Audience,
		"iss": cmp.Or(s.Issuer, DefaultIssuer),
		"iat": now.Unix(),
		"exp": now.Add(cmp.Or(s.Lifetime, 5*time.Minute)).Unix(),
	}
	// A verifier strips this prefix from sub, and what is left could be another user's id.
	// It takes oidcSub as it is.
	if strings.HasPrefix(p.ID, localPrefix) {
		claims["oidcSub"] = p.ID
	}
	return jwt.NewWithClaims(s.Key.method, claims).SignedString(s.Key.signing())
}

// Credential returns a credential that signs a new bearer token for each request.
// A call that has no principal is refused, and no request is sent.
func (s Signer) Credential() (endpoint.Credential, error) {
	if err := s.check(); err != nil {
		return endpoint.Credential{}, err
	}
	return endpoint.Credential{In: endpoint.InHeader, Name: "Authorization", Value: func(ctx context.Context) (string, error) {
		p, _ := helve.PrincipalFrom(ctx)
		token, err := s.Sign(p)
		if err != nil {
			return "", err
		}
		return "Bearer " + token, nil
	}}, nil
}
