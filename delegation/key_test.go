package delegation_test

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/delegation"
	"github.com/helve/helve/internal/testkit/expect"
)

var edKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))

func block(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func private(key any) string {
	return block("PRIVATE KEY", expect.Must(x509.MarshalPKCS8PrivateKey(key)))
}
func public(key any) string { return block("PUBLIC KEY", expect.Must(x509.MarshalPKIXPublicKey(key))) }

func onCurve(curve elliptic.Curve) *ecdsa.PrivateKey {
	return expect.Must(ecdsa.GenerateKey(curve, rand.Reader))
}

func TestAPublicKeyVerifiesWhatItsPrivateKeySigns(t *testing.T) {
	rsaKey, p256, p384, p521 := expect.Must(rsa.GenerateKey(rand.Reader, 2048)), onCurve(elliptic.P256()), onCurve(elliptic.P384()), onCurve(elliptic.P521())
	for name, c := range map[string]struct{ private, public, algorithm string }{
		"Ed25519":          {private(edKey), public(edKey.Public()), "EdDSA"},
		"saved on Windows": {"\uFEFF" + strings.ReplaceAll(private(edKey), "\n", "\r\n"), public(edKey.Public()), "EdDSA"},
		"SEC 1":            {block("EC PARAMETERS", []byte{6}) + block("EC PRIVATE KEY", expect.Must(x509.MarshalECPrivateKey(p256))), public(p256.Public()), "ES256"},
		"P-384":            {private(p384), public(p384.Public()), "ES384"},
		"P-521":            {private(p521), public(p521.Public()), "ES512"},
		"RSA":              {private(rsaKey), public(rsaKey.Public()), "RS256"},
		"PKCS 1":           {block("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey)), block("RSA PUBLIC KEY", x509.MarshalPKCS1PublicKey(&rsaKey.PublicKey)), "RS256"},
	} {
		t.Run(name, func(t *testing.T) {
			signing, verifying := expect.Must(delegation.ParsePEM([]byte(c.private))), expect.Must(delegation.ParsePEM([]byte(c.public)))
			expect.Equal(t, signing.Algorithm(), c.algorithm)
			token := expect.Must(delegation.Signer{Key: signing, Audience: "crm"}.Sign(user))
			for _, key := range []delegation.Key{signing, verifying} {
				expect.Equal(t, expect.Must(delegation.Verifier{Key: key, Audience: "crm"}.Verify(token)), user)
			}
			_, err := delegation.Signer{Key: verifying, Audience: "crm"}.Credential()
			expect.Error(t, err, "a secret or a private key")
		})
	}
}

func TestUnfitKeysAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "no PEM key",
		block("CERTIFICATE", []byte{1}):   "no PEM key",
		block("PRIVATE KEY", []byte{1}):   "damaged",
		private(onCurve(elliptic.P224())): "cannot be used",
		block("ENCRYPTED PRIVATE KEY", []byte{1}):                "password",
		private(expect.Must(rsa.GenerateKey(rand.Reader, 1024))): "2048", //nolint:gosec // it must be refused
	} {
		_, err := delegation.ParsePEM([]byte(text))
		expect.Error(t, err, want)
	}
	for _, key := range []any{nil, "text", secret, ed25519.PrivateKey{1}, ed25519.PublicKey{1}, (*rsa.PrivateKey)(nil), (*ecdsa.PublicKey)(nil), &rsa.PublicKey{}} {
		_, err := delegation.NewKey(key)
		expect.Error(t, err, "cannot be used")
	}
	_, err := delegation.NewSecret(secret[:31])
	expect.Error(t, err, "32 bytes")
	_, err = delegation.NewSecret([]byte(public(edKey.Public())))
	expect.Error(t, err, "PEM")
}

func TestPrintingShowsNoSecret(t *testing.T) {
	var out strings.Builder
	fmt.Fprintf(&out, "%v %+v %#v %x", signer, signer, signer, any(signer))
	slog.New(slog.NewJSONHandler(&out, nil)).Info("started", "verifier", verifier)
	expect.Lacks(t, out.String(), string(secret), fmt.Sprintf("%x", secret), strings.Trim(fmt.Sprintf("%d", secret), "[]"))
}

func FuzzParsePEM(f *testing.F) {
	f.Add(private(edKey))
	f.Add(public(onCurve(elliptic.P256()).Public()))
	f.Fuzz(func(t *testing.T, text string) {
		key, err := delegation.ParsePEM([]byte(text))
		expect.Equal(t, key.Algorithm() == "", err != nil)
		if token, err := (delegation.Signer{Key: key, Audience: "crm"}).Sign(user); err == nil {
			expect.Equal(t, expect.Must(delegation.Verifier{Key: key, Audience: "crm"}.Verify(token)), helve.Principal{ID: "u17"})
		}
	})
}
