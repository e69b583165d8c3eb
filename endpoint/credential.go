package endpoint

import (
	"context"
	"encoding/base64"

	"github.com/helve/helve/internal/headertemplate"
	"github.com/helve/helve/internal/secret"
)

// Credential is a secret that goes with every request. A parameter of the same name
// is hidden from the model, and the secret is removed from whatever comes back.
type Credential struct {
	// In is InHeader, InQuery or InCookie.
	In   Location
	Name string
	// Value is called for each request, with the call's context. If it fails, the
	// request is not sent and the model reads the error.
	Value func(context.Context) (string, error)
	// Refused, if set, is told of a value that the service has answered with 401. If Value
	// then gives another, the request is sent once more.
	Refused func(ctx context.Context, value string)

	// secrets, unless it is nil, is removed in place of the value.
	secrets []string
}

// APIKey sends a fixed key.
func APIKey(in Location, name, key string) Credential {
	return Credential{In: in, Name: name, Value: func(context.Context) (string, error) { return key, nil }}
}

// Bearer sends a fixed bearer token.
func Bearer(token string) Credential { return APIKey(InHeader, "Authorization", "Bearer "+token) }

// Basic sends a user name and password.
func Basic(user, password string) Credential {
	return APIKey(InHeader, "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
}

// PrincipalHeader sends a header that names the call's principal. In the template,
// {principal.id} and {principal.attributes.NAME} are filled in, and all else is plain text.
// No request is sent if there is no principal, or a value is missing or unfit for a header.
//
// The header's value is no secret. List any secrets that the template itself holds.
func PrincipalHeader(name, template string, secrets ...string) Credential {
	return Credential{
		In:      InHeader,
		Name:    name,
		Value:   func(ctx context.Context) (string, error) { return headertemplate.Fill(ctx, name, template) },
		secrets: append([]string{}, secrets...),
	}
}

// secretsIn returns what must not come back, given the credential's value.
func (c Credential) secretsIn(value string) []string {
	if c.secrets != nil {
		return c.secrets
	}
	return secret.InCredential(value)
}

// renew tells the credentials that their values got a 401, and reports whether any has a new one.
func (s *Service) renew(ctx context.Context, refused []string) (isRenewed bool, _ error) {
	for i, c := range s.Credentials {
		if c.Refused == nil {
			continue
		}
		c.Refused(ctx, refused[i])
		value, err := c.Value(ctx)
		if err != nil {
			return false, err
		}
		isRenewed = isRenewed || value != refused[i]
	}
	return isRenewed, nil
}

// credentialValues returns the value of each credential, in order.
func (s *Service) credentialValues(ctx context.Context) (values []string, _ error) {
	for _, c := range s.Credentials {
		value, err := c.Value(ctx)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
