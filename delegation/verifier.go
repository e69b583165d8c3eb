package delegation

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/helve/helve"
)

// Verifier accepts the tokens made for one service.
type Verifier struct {
	// Key decides the algorithm. A token cannot choose another.
	Key Key
	// Audience names this service.
	Audience string
	// Issuer is [DefaultIssuer] by default.
	Issuer string
	// Leeway allows for clocks that differ, by up to five minutes.
	Leeway time.Duration
}

// Check reports why v would refuse every token, if it would.
func (v Verifier) Check() error {
	switch {
	case v.Key.verifying == nil:
		return errors.New("delegation: verifying needs a key")
	case v.Audience == "":
		return errors.New("delegation: verifying needs an audience")
	case v.Leeway < 0 || v.Leeway > 5*time.Minute:
		return errors.New("delegation: the leeway must be from zero to five minutes")
	}
	return nil
}

// Verify returns the principal that a token names. Its error is an [*Error].
func (v Verifier) Verify(token string) (helve.Principal, error) {
	id, refusal := v.identify(token)
	if refusal != nil {
		return helve.Principal{}, refusal
	}
	return helve.Principal{ID: id}, nil
}

// Middleware passes on only a request that has a valid bearer token, with the
// token's principal in its context. Mount public routes outside it.
func (v Verifier) Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, refusal := v.identifyRequest(r)
		if refusal != nil {
			refusal.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(w, r.WithContext(helve.WithPrincipal(r.Context(), helve.Principal{ID: id})))
	})
}

func (v Verifier) identifyRequest(r *http.Request) (string, *Error) {
	headers := r.Header.Values("Authorization")
	if strings.Join(headers, "") == "" {
		return v.identify("")
	}
	// Two headers are refused, because a proxy may have checked one while we read the other.
	words := strings.Fields(headers[0])
	if len(headers) > 1 || len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return "", invalid("expected one Authorization header, with a bearer token")
	}
	return v.identify(words[1])
}

func (v Verifier) identify(text string) (string, *Error) {
	if err := v.Check(); err != nil {
		return "", &Error{http.StatusInternalServerError, "delegation.misconfigured", strings.TrimPrefix(err.Error(), "delegation: ")}
	}
	if text == "" {
		return "", &Error{http.StatusUnauthorized, "delegation.missing", "the request has no delegation token"}
	}
	claims := jwt.MapClaims{}
	token, err := jwt.ParseWithClaims(text, claims, func(*jwt.Token) (any, error) { return v.Key.verifying(), nil },
		jwt.WithValidMethods([]string{v.Key.Algorithm()}), jwt.WithExpirationRequired(), jwt.WithLeeway(v.Leeway),
		jwt.WithStrictDecoding(), jwt.WithJSONNumber())
	audiences, _ := claims.GetAudience()
	issuer, _ := claims.GetIssuer()
	id := identity(claims)
	switch {
	case errors.Is(err, jwt.ErrTokenExpired): // the library checks expiry only after the signature
		return "", &Error{http.StatusUnauthorized, "delegation.expired", "the token has expired"}
	case err != nil:
		return "", invalid("the token is malformed, wrongly signed, not yet valid or without an expiry")
	case token.Header["crit"] != nil:
		return "", invalid("the token needs an extension that this service does not know")
	case !slices.Contains(audiences, v.Audience):
		return "", &Error{http.StatusForbidden, "delegation.audience_mismatch", "the token is for another service"}
	case issuer != cmp.Or(v.Issuer, DefaultIssuer):
		return "", &Error{http.StatusForbidden, "delegation.issuer_mismatch", "the token is from another issuer"}
	case id == "":
		return "", invalid("the token names nobody")
	}
	return id, nil
}

// identity returns "" if the claims name nobody.
func identity(claims jwt.MapClaims) string {
	if oidc := claims["oidcSub"]; oidc != nil && oidc != "" {
		id, _ := oidc.(string)
		return id
	}
	if number, ok := claims["sub"].(json.Number); ok { // early builds of KeelBase send a bare id
		return number.String()
	}
	subject, _ := claims.GetSubject()
	return strings.TrimPrefix(subject, localPrefix)
}
