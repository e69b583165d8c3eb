package delegation

import (
	"crypto/x509"
	"encoding/pem"
	"errors"

	"github.com/helve/helve/internal/document"
)

// ParsePEM returns the first private or public key in the text of a PEM file:
// PKCS #8, PKCS #1, SEC 1 or PKIX, without a password.
func ParsePEM(data []byte) (Key, error) {
	rest, err := document.Text(data)
	if err != nil {
		return Key{}, errors.New("delegation: the key is not text; convert it to PEM with `openssl pkey`")
	}
	for {
		var block *pem.Block
		block, rest = pem.Decode(rest)
		if block == nil {
			return Key{}, errors.New("delegation: no PEM key was found; make one with `openssl genpkey -algorithm ed25519`")
		}
		if block.Type == "ENCRYPTED PRIVATE KEY" || block.Headers["DEK-Info"] != "" {
			return Key{}, errors.New("delegation: the key has a password; remove it with `openssl pkey`")
		}
		var key any
		switch block.Type {
		case "PRIVATE KEY":
			key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
		case "RSA PRIVATE KEY":
			key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
		case "EC PRIVATE KEY":
			key, err = x509.ParseECPrivateKey(block.Bytes)
		case "PUBLIC KEY":
			key, err = x509.ParsePKIXPublicKey(block.Bytes)
		case "RSA PUBLIC KEY":
			key, err = x509.ParsePKCS1PublicKey(block.Bytes)
		default:
			continue // such as the EC PARAMETERS that openssl writes first
		}
		if err != nil {
			return Key{}, errors.New("delegation: the " + block.Type + " block is damaged, or holds an unknown kind of key")
		}
		return NewKey(key)
	}
}
