package delegation

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"errors"
	"fmt"

	"github.com/golang-jwt/jwt/v5"
)

// Key signs or verifies tokens, with exactly one algorithm. Printing or logging
// it shows nothing secret.
type Key struct {
	method jwt.SigningMethod
	// The keys are held in functions, because fmt prints unexported fields but cannot see into a function.
	signing, verifying func() any
}

// NewSecret returns an HS256 key, which both sides share. It needs at least 32 bytes.
func NewSecret(secret []byte) (Key, error) {
	switch {
	case len(secret) < 32:
		return Key{}, errors.New("delegation: a secret needs at least 32 bytes; make one with `openssl rand -hex 32`")
	case bytes.Contains(secret, []byte("-----BEGIN ")):
		// As a secret, a public key would let anyone sign.
		return Key{}, errors.New("delegation: this secret is in PEM; give it as a key")
	}
	value := hold(bytes.Clone(secret))
	return Key{jwt.SigningMethodHS256, value, value}, nil
}

// NewKey returns the key for an Ed25519, ECDSA or RSA key of the standard library.
// A private key signs and verifies, and a public key only verifies.
func NewKey(key crypto.PublicKey) (Key, error) {
	var k Key
	public := key
	switch private := key.(type) {
	case ed25519.PrivateKey:
		if len(private) == ed25519.PrivateKeySize {
			k.signing, public = hold(private), private.Public()
		}
	case *ecdsa.PrivateKey:
		if private != nil {
			k.signing, public = hold(private), private.Public()
		}
	case *rsa.PrivateKey:
		if private != nil {
			k.signing, public = hold(private), private.Public()
		}
	}
	k.method = methodOf(public)
	k.verifying = hold(public)
	if k.method == nil {
		return Key{}, fmt.Errorf("delegation: this %T cannot be used; "+
			"use Ed25519, ECDSA on P-256, P-384 or P-521, or RSA of at least 2048 bits", key)
	}
	return k, nil
}

func hold(value any) func() any { return func() any { return value } }

func methodOf(public crypto.PublicKey) jwt.SigningMethod {
	switch key := public.(type) {
	case ed25519.PublicKey:
		if len(key) == ed25519.PublicKeySize {
			return jwt.SigningMethodEdDSA
		}
	case *ecdsa.PublicKey:
		if key != nil {
			return map[elliptic.Curve]jwt.SigningMethod{
				elliptic.P256(): jwt.SigningMethodES256,
				elliptic.P384(): jwt.SigningMethodES384,
				elliptic.P521(): jwt.SigningMethodES512,
			}[key.Curve]
		}
	case *rsa.PublicKey:
		if key != nil && key.N != nil && key.N.BitLen() >= 2048 {
			return jwt.SigningMethodRS256
		}
	}
	return nil
}

// Algorithm returns HS256, EdDSA, ES256, ES384, ES512 or RS256, or "" for the zero Key.
func (k Key) Algorithm() string {
	if k.method == nil {
		return ""
	}
	return k.method.Alg()
}
