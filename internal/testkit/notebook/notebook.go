// Package notebook is a small service for the tests of previews and undos: notes that can be
// read, edited, published and deleted.
package notebook

import (
	"context"
	"errors"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// Note is what the service keeps.
type Note struct {
	ID       int    `json:"id"`
	Title    string `json:"title"`
	Text     string `json:"text"`
	Revision int    `json:"revision"`
	Password string `json:"password" helve:"secret"`
}

// Edit names a note, and the fields to set.
type Edit struct {
	ID       int     `json:"id"`
	Title    *string `json:"title,omitempty"`
	Text     *string `json:"text,omitempty"`
	Password *string `json:"password,omitempty" helve:"secret"`
}

// Book is the service. It is safe for concurrent use.
type Book struct {
	mu     sync.Mutex
	notes  map[int]Note
	writes int
	down   bool
	deaf   bool
}

// New returns a book with the notes 1 and 2.
func New() *Book {
	return &Book{notes: map[int]Note{
		1: {ID: 1, Title: "Plan", Text: "first", Password: "hunter2hunter2"},
		2: {ID: 2, Title: "Budget", Text: "second"},
	}}
}

func (b *Book) locked(f func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f()
}

// Note returns a note as it is now.
func (b *Book) Note(id int) (note Note) {
	b.locked(func() { note = b.notes[id] })
	return note
}

// Writes counts the writes and undos that the tools have made.
func (b *Book) Writes() (n int) {
	b.locked(func() { n = b.writes })
	return n
}

// Change changes a note as another user would.
func (b *Book) Change(id int, change func(*Note)) {
	b.locked(func() {
		note := b.notes[id]
		change(&note)
		b.notes[id] = note
	})
}

// Remove deletes a note as another user would.
func (b *Book) Remove(id int) { b.locked(func() { delete(b.notes, id) }) }

// SetDown makes reads fail, or work again.
func (b *Book) SetDown(down bool) { b.locked(func() { b.down = down }) }

// IgnoreWrites has later writes answer as usual, and change nothing.
func (b *Book) IgnoreWrites() { b.locked(func() { b.deaf = true }) }

func (b *Book) read(_ context.Context, in Edit) (Note, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	note, exists := b.notes[in.ID]
	switch {
	case b.down:
		return Note{}, errors.New("the book is closed")
	case !exists:
		return Note{}, helve.ErrNotFound
	}
	return note, nil
}

func (b *Book) edit(_ context.Context, in Edit) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.writes++
	note := b.notes[in.ID]
	for field, value := range map[*string]*string{&note.Title: in.Title, &note.Text: in.Text, &note.Password: in.Password} {
		if value != nil && !b.deaf {
			*field = *value
		}
	}
	b.notes[in.ID] = note
	return "done", nil
}

func (b *Book) restore(ctx context.Context, _ string, in Edit, before Note) error {
	for sent, old := range map[**string]*string{&in.Title: &before.Title, &in.Text: &before.Text, &in.Password: &before.Password} {
		if *sent != nil {
			*sent = old
		}
	}
	_, err := b.edit(ctx, in)
	return err
}

func (b *Book) delete(_ context.Context, in Edit) (string, error) {
	b.Remove(in.ID)
	return "deleted", nil
}

// Tools returns get_note, and three writes that read a note with it: edit_note, which has
// a restore, publish_note, which watches the revision, and delete_note.
func (b *Book) Tools() []helve.Tool {
	write := func(name, title string, run func(context.Context, Edit) (string, error), options ...helve.ToolOption) helve.Tool {
		before := []helve.ToolOption{helve.WithBefore(b.read), helve.WithBeforeName("get_note", "id")}
		return expect.Must(helve.Func(helve.Definition{Name: name, Title: title, Risk: helve.R3}, run, append(before, options...)...))
	}
	return []helve.Tool{
		expect.Must(helve.Func(helve.Definition{Name: "get_note", Risk: helve.R1}, b.read)),
		write("edit_note", "Edit a note", b.edit, helve.WithRestore(b.restore)),
		write("publish_note", "Publish a note", b.edit, helve.WithWatch("revision")),
		write("delete_note", "Delete a note", b.delete),
	}
}
