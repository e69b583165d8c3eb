package digest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sample has one of each thing that a digest reads.
const sample = `package app

//helve:tags url

type Color int

const (
	Red Color = iota + 1
	Blue
)

const limit = -5

//helve:choice
type Shape interface{ isShape() }

// Circle is round.
type Circle struct {
	// Radius is in metres.
	Radius, Edge float64 'helve:"min=0"'
	Colors       map[string][]*Color // by part
	hidden       int
}

type Ring struct{ Circle }

func (Circle) isShape()                   {}
func (Color) MarshalText() ([]byte, error) { return nil, nil }
func (Color) HelveSchema() string          { return "{}" }

type Service interface {
	// Get reads.
	Get(id string) (Shape, error)
}

//helve:tool risk=R2
type Shop struct{ Service }

// Draw draws.
//
//helve:param shapes min=1
func (Shop) Draw(shapes ...Shape) (a, b [2]int) { return }

func (Shop) Clear() {}

//helve:skip
func (Shop) Close() {}

type Note struct{ Pin string }

const file_note_proto_rawDesc = "\"\x12\n\x04Note\x12\n\n\x03pinB\x03\x80\x01\x01"
`

// Users have committed digests. If this test fails, they would be told that their code is
// stale: raise Version, and then put the new digest here.
func TestTheDigestOfAVersionNeverChanges(t *testing.T) {
	dir := t.TempDir()
	source := strings.ReplaceAll(sample, "'", "`")
	if err := os.WriteFile(filepath.Join(dir, "app.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := Of(dir, strings.Fields("Circle Circle+choice Color Note Service.Get Shape Shop Shop.Draw limit"))
	if want := "v1:17c76342fb5d8074"; got != want || err != nil {
		t.Errorf("got %q and the error %v, want %q", got, err, want)
	}
}
