package govern

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/store"
)

// keys are derived from the one key, each for one purpose.
type keys struct {
	chain, digests []byte
	sealer         cipher.AEAD
}

func deriveKeys(key []byte) (*keys, error) {
	if len(key) < 32 {
		return nil, fmt.Errorf("the key has %d bytes, and needs at least 32", len(key))
	}
	derived, err := hkdf.Key(sha256.New, key, nil, "helve govern 1", 96)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[64:])
	if err != nil {
		return nil, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	return &keys{chain: derived[:32], digests: derived[32:64], sealer: sealer}, err
}

// loadKeys finds the key, and makes sure that it is the one the database was made with.
func (g *Governor) loadKeys(ctx context.Context, database string) (k *keys, _ error) {
	if g.key == nil && g.keyFile == "" {
		if store.IsPostgres(database) {
			return nil, errors.New("PostgreSQL needs a key, the same for every replica; use WithKey or WithKeyFile")
		}
		g.keyFile = database + ".key"
	}
	err := g.db.Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		known, err := store.Meta(ctx, tx, "key", "")
		if err == nil && g.key == nil {
			g.key, err = readKeyFile(g.keyFile, known == "")
		}
		if err == nil {
			k, err = deriveKeys(g.key)
		}
		switch {
		case err != nil:
			return err
		case known != "" && known != k.digest("key"):
			return errors.New("this is not the key that the database was made with")
		}
		return store.SetMeta(ctx, tx, "key", k.digest("key"))
	})
	return k, err
}

func readKeyFile(name string, mayCreate bool) ([]byte, error) {
	text, err := os.ReadFile(name)
	switch {
	case !errors.Is(err, os.ErrNotExist):
		return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))), err
	case !mayCreate:
		return nil, fmt.Errorf("the database was made with a key, and %s does not exist; restore that file", name)
	}
	// The file is whole and on disk before the database depends on it.
	key := rand.Text() + rand.Text()
	f, err := os.CreateTemp(filepath.Dir(name), ".helve-key")
	if err != nil {
		return nil, err
	}
	_, err = f.WriteString(key + "\n")
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(f.Name()))
	}
	if err := os.Rename(f.Name(), name); err != nil {
		return nil, err
	}
	if dir, err := os.Open(filepath.Dir(name)); err == nil {
		_ = dir.Sync() // Windows has no such thing
		dir.Close()
	}
	return []byte(key), nil
}

// digest identifies texts without showing them, even if they are easy to guess.
func (k *keys) digest(texts ...string) string {
	mac := hmac.New(sha256.New, k.digests)
	for _, text := range texts {
		fmt.Fprintf(mac, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(mac.Sum(nil))
}

// seal encrypts v for one operation, and only with the arguments that it shows.
func (k *keys) seal(op *operation, v any) []byte {
	plain, err := json.Marshal(v)
	if err != nil {
		panic(err) // what is sealed is plain data
	}
	return k.sealer.Seal(nil, nil, plain, binding(op)) // #nosec G407 -- this AEAD draws its own nonce
}

func (k *keys) unseal(op *operation, sealed []byte, v any) error {
	plain, err := k.sealer.Open(nil, nil, sealed, binding(op))
	if err != nil {
		return errors.New("what is stored for it has been changed")
	}
	return json.Unmarshal(plain, v)
}

func binding(op *operation) []byte {
	return append(jsontree.NewStrings(op.ID, op.Tool, op.Principal.ID).Append(nil), op.Arguments...)
}
