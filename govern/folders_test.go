//go:build unix

package govern_test

import (
	"os"
	"testing"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestMissingFoldersAreMadeForTheOwnerAlone(t *testing.T) {
	dir := t.TempDir()
	gov, err := govern.Open(t.Context(), dir+"/data/new/helve.db", govern.WithKeyFile(dir+"/keys/helve.key"))
	expect.OK(t, err)
	expect.OK(t, gov.Close())
	for name, want := range map[string]os.FileMode{"data": 0o700, "data/new": 0o700, "data/new/helve.db": 0o600, "keys": 0o700, "keys/helve.key": 0o600} {
		expect.Equal(t, expect.Must(os.Stat(dir+"/"+name)).Mode().Perm(), want)
	}
}

func TestAPlaceThatCannotHoldTheDatabaseIsNamed(t *testing.T) {
	dir := t.TempDir()
	expect.OK(t, os.WriteFile(dir+"/file", nil, 0o600))
	expect.OK(t, os.Symlink(dir+"/nowhere", dir+"/link"))

	_, err := govern.Open(t.Context(), dir+"/file/data/helve.db")
	expect.Error(t, err, "the folder of the database cannot be made", dir+"/file: not a directory")
	_, err = govern.Open(t.Context(), dir)
	expect.Error(t, err, dir+" is a folder")
	_, err = govern.Open(t.Context(), dir+"/helve.db", govern.WithKeyFile(dir+"/link/helve.key"))
	expect.Error(t, err, "the folder of the key file cannot be made", dir+"/link")
}
