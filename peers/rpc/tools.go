// Package rpc makes tools of a gRPC server, a gRPC client and a Connect handler. The files in
// notes are as protoc writes them, with protoc-gen-go, protoc-gen-go-grpc and protoc-gen-connect-go.
package rpc

import (
	"context"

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
