// Package rpc makes tools of a gRPC server, a gRPC client and a Connect handler. The files in
// notes are as protoc writes them, with protoc-gen-go, protoc-gen-go-grpc and protoc-gen-connect-go.
package rpc

import (
	"context"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/helve/helve/peers/rpc/notes"
	"github.com/helve/helve/peers/rpc/notes/notesconnect"
)

//go:generate go tool helvegen

// Client offers a service that is reached over gRPC.
//
//helve:tool prefix=client_
//helve:method Get risk=R1
//helve:method Count risk=R1
//helve:method Fail risk=R2
//helve:method Put risk=R2
//helve:before read
//helve:undo restore
type Client struct{ notes.NotesClient }

func (c Client) read(ctx context.Context, id int64) (*notes.Note, error) {
	note, err := c.Get(ctx, &notes.Key{Id: id})
	if status.Code(err) == codes.NotFound {
		return new(notes.Note), nil
	}
	return note, err
}

func (c Client) restore(ctx context.Context, before *notes.Note) error {
	_, err := c.Put(ctx, before)
	return err
}

// Server offers a gRPC server in this process.
//
//helve:tool prefix=server_ risk=R2
//helve:method Get risk=R1
//helve:method Count risk=R1
//helve:method Fail
//helve:method Put
type Server struct{ notes.NotesServer }

// Connect offers a Connect handler, or a client, which has the same methods.
//
//helve:tool prefix=connect_ risk=R2
//helve:method Get risk=R1
//helve:method Count risk=R1
//helve:method Fail
//helve:method Put
type Connect struct{ notesconnect.NotesHandler }

// Own offers methods of the program's own, which call a service or use its messages.
//
//helve:tool risk=R2
type Own struct {
	client notes.NotesClient
	login  *notes.Login
}

// PutAll has messages only inside other types.
func (o Own) PutAll(ctx context.Context, all []*notes.Note) ([]*notes.Note, error) {
	for i, note := range all {
		if _, err := o.client.Put(ctx, note); err != nil {
			return nil, fmt.Errorf("note %d: %w", i, err)
		}
	}
	return all, nil
}

// Clear has no message in its signature.
//
//helve:before subject
func (o Own) Clear(ctx context.Context, id int64) error {
	_, err := o.client.Put(ctx, &notes.Note{Id: id})
	return err
}

func (o Own) subject(ctx context.Context, id int64) (*notes.Note, error) {
	return o.client.Get(ctx, &notes.Key{Id: id})
}

// SetLogin has secrets in its arguments, its subject and its result.
//
//helve:before currentLogin
func (o Own) SetLogin(*notes.Login) *notes.Login { return o.login }

func (o Own) currentLogin() *notes.Login { return o.login }
