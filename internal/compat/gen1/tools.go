// Package gen1 holds code that helvegen wrote in version 1 of generated code,
// which every later Helve must build and run. Never regenerate or edit
// frozen.go: if it stops compiling, so does the code that users have committed.
//
// The directives have been taken out of this file, so that helvegen leaves the
// package alone.
package gen1

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"time"

	"github.com/helve/helve"
)

// Size is how large a room is.
type Size string

// The sizes of a room.
const (
	Small Size = "small"
	Large Size = "large"
)

// Booking is a room that is taken.
type Booking struct {
	Room   string         `json:"room" helve:"min=1,max=8,pattern=^[A-Z]"`
	Size   Size           `json:"size" helve:"default=small"`
	From   time.Time      `json:"from"`
	For    time.Duration  `json:"for" helve:"default=1h"`
	Guests []string       `json:"guests,omitempty" helve:"max=3,format=email"`
	Extras map[string]int `json:"extras,omitempty"`
	Price  *float64       `json:"price,omitempty"`
	Paid   bool           `json:"paid,omitempty"`
}

// Greet greets someone.
func Greet(name string, times int) string { return fmt.Sprintf("hello, %s x%d", name, times) }

// Count counts from one.
func Count(n int) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for i := range n {
			if !yield(i+1, nil) {
				return
			}
		}
	}
}

// Hotel knows who has each room.
type Hotel struct{ Rooms map[string]string }

// Book takes a room.
func (h *Hotel) Book(_ context.Context, who helve.Principal, booking Booking) (Booking, error) {
	if h.Rooms[booking.Room] != "" {
		return Booking{}, errors.New("the room is taken")
	}
	h.Rooms[booking.Room] = who.ID
	return booking, nil
}

// Cancel frees a room.
func (h *Hotel) Cancel(booking Booking) error {
	delete(h.Rooms, booking.Room)
	return nil
}

// Floor describes a floor.
func Floor(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprintf(w, "%s %s", r.URL.Path, r.URL.Query().Get("wings")) //nolint:gosec // plain text, for a test
}
