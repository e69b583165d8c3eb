package access

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/helve/helve/internal/jsontree"
)

// ErrProviderDown is the error of an identity provider that does not answer as it should.
var ErrProviderDown = errors.New("the identity provider could not be reached")

// provider is what an issuer says of itself.
type provider struct {
	*oidc.Provider
	keys oidc.KeySet
}

// discovery remembers the provider, or for a moment why it could not be asked.
type discovery struct {
	mu       sync.Mutex
	provider *provider
	failure  error
	failedAt time.Time
}

// withClient bounds the requests that go-oidc and oauth2 make with a context.
func withClient(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Timeout: 10 * time.Second})
}

// discover asks the provider about itself when that is first needed, so that a provider
// which is down holds up neither start-up nor other tokens.
func (o *OIDC) discover(ctx context.Context) (*provider, error) {
	d := &o.discovery
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.provider == nil && time.Since(d.failedAt) > 5*time.Second {
		d.provider, d.failure = fetchProvider(withClient(context.WithoutCancel(ctx)), o.Issuer)
		d.failedAt = time.Now()
	}
	if d.provider == nil {
		return nil, fmt.Errorf("%w: %w", ErrProviderDown, d.failure)
	}
	return d.provider, nil
}

func fetchProvider(ctx context.Context, issuer string) (*provider, error) {
	p, err := oidc.NewProvider(ctx, issuer)
	if err != nil {
		return nil, err
	}
	var metadata struct {
		Keys string `json:"jwks_uri"`
	}
	if err := p.Claims(&metadata); err != nil {
		return nil, err
	}
	return &provider{p, oidc.NewRemoteKeySet(ctx, metadata.Keys)}, nil
}

// watchedKeys notes that keys could not be fetched, which a verifier's error does not tell
// from a wrong signature.
type watchedKeys struct {
	oidc.KeySet
	fetchErr error
}

func (k *watchedKeys) VerifySignature(ctx context.Context, jwt string) ([]byte, error) {
	payload, err := k.KeySet.VerifySignature(ctx, jwt)
	k.fetchErr = errors.Unwrap(err) // only a failed fetch has a cause
	return payload, err
}

// algorithms are those with a public key. The provider's keys decide which of them verify.
var algorithms = []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.EdDSA}

// open checks a token's signature, issuer and time. The caller must check its audience.
func (o *OIDC) open(ctx context.Context, raw string) (_ *oidc.IDToken, claims *jsontree.Value, _ error) {
	p, err := o.discover(ctx)
	if err != nil {
		return nil, nil, err
	}
	keys := &watchedKeys{KeySet: p.keys}
	token, err := oidc.NewVerifier(o.Issuer, keys, &oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: algorithms}).Verify(ctx, raw)
	if keys.fetchErr != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrProviderDown, keys.fetchErr)
	}
	if err != nil {
		return nil, nil, refused("%v", err)
	}
	claims, err = claimsOf(token)
	return token, claims, err
}

func claimsOf(source interface{ Claims(any) error }) (*jsontree.Value, error) {
	var text json.RawMessage
	if err := source.Claims(&text); err != nil {
		return nil, refused("the claims cannot be read")
	}
	claims, err := jsontree.Parse(string(text))
	if err != nil {
		return nil, refused("the claims cannot be read")
	}
	return claims, nil
}
