package keyring

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func readKeyFile(name string, mayCreate bool) ([]byte, error) {
	text, err := os.ReadFile(name)
	switch {
	case !errors.Is(err, os.ErrNotExist):
		return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))), err
	case !mayCreate:
		return nil, fmt.Errorf("the database was made with a key, and %s does not exist; restore that file", name)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, fmt.Errorf("the folder of the key file cannot be made: %w", err)
	}
	// The file is whole and on disk before the database depends on it.
	key := rand.Text() + rand.Text()
	f, err := os.CreateTemp(filepath.Dir(name), ".helve-key")
	if err != nil {
		return nil, fmt.Errorf("the key file %s cannot be made: %w", name, err)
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
