package rpc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/schemas"
	"github.com/helve/helve/peers/rpc/notes"
	"github.com/helve/helve/peers/rpc/notes/notesconnect"
)

type store struct {
	notes.UnimplementedNotesServer
	byID sync.Map
}

func (s *store) Put(_ context.Context, note *notes.Note) (*notes.Note, error) {
	s.byID.Store(note.Id, note)
	return note, nil
}

func (s *store) Get(_ context.Context, key *notes.Key) (*notes.Note, error) {
	if note, found := s.byID.Load(key.Id); found {
		return note.(*notes.Note), nil
	}
	return nil, status.Error(codes.NotFound, "no such note")
}

func (s *store) Count(context.Context, *emptypb.Empty) (*wrapperspb.Int64Value, error) {
	count := wrapperspb.Int64(0)
	for range s.byID.Range {
		count.Value++
	}
	return count, nil
}

func (*store) Fail(_ context.Context, code *wrapperspb.UInt32Value) (*emptypb.Empty, error) {
	return new(emptypb.Empty), status.Error(codes.Code(code.Value), "as asked")
}

// handler is the store as a Connect handler.
type handler struct{ store store }

func respond[T any](message *T, err error) (*connect.Response[T], error) {
	if err != nil {
		return nil, connect.NewError(connect.Code(status.Code(err)), errors.New(status.Convert(err).Message()))
	}
	return connect.NewResponse(message), nil
}

func (h *handler) Put(ctx context.Context, r *connect.Request[notes.Note]) (*connect.Response[notes.Note], error) {
	return respond(h.store.Put(ctx, r.Msg))
}

func (h *handler) Get(ctx context.Context, r *connect.Request[notes.Key]) (*connect.Response[notes.Note], error) {
	return respond(h.store.Get(ctx, r.Msg))
}

func (h *handler) Count(ctx context.Context, r *connect.Request[emptypb.Empty]) (*connect.Response[wrapperspb.Int64Value], error) {
	return respond(h.store.Count(ctx, r.Msg))
}

func (h *handler) Fail(ctx context.Context, r *connect.Request[wrapperspb.UInt32Value]) (*connect.Response[emptypb.Empty], error) {
	return respond(h.store.Fail(ctx, r.Msg))
}

func overGRPC(t *testing.T) (*helve.Registry, *grpc.Server) {
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	server := grpc.NewServer()
	notes.RegisterNotesServer(server, new(store))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	conn := expect.Must(grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { conn.Close() })
	client := notes.NewNotesClient(conn)
	tools := slices.Concat(Client{client}.HelveTools(), Own{client: client}.HelveTools())
	return helvetest.Registry(t, tools...), server
}

func everyWay(t *testing.T, test func(t *testing.T, reg *helve.Registry, prefix string)) {
	t.Run("gRPC client", func(t *testing.T) {
		reg, _ := overGRPC(t)
		test(t, reg, "client_")
	})
	t.Run("gRPC server", func(t *testing.T) {
		test(t, helvetest.Registry(t, Server{new(store)}.HelveTools()...), "server_")
	})
	t.Run("Connect handler", func(t *testing.T) {
		test(t, helvetest.Registry(t, Connect{new(handler)}.HelveTools()...), "connect_")
	})
	t.Run("Connect client", func(t *testing.T) {
		_, served := notesconnect.NewNotesHandler(new(handler))
		server := httptest.NewServer(served)
		defer server.Close()
		test(t, helvetest.Registry(t, Connect{notesconnect.NewNotesClient(http.DefaultClient, server.URL)}.HelveTools()...), "connect_")
	})
}

const (
	unset = `{"id":"0","shortTitle":"","pinned":false,"color":"COLOR_UNSPECIFIED","seal":"","dueAt":null,"remind":null,
		"nickname":null,"extra":null,"mask":null,"attachment":null,"marks":{},"replies":[]}`
	full = `{"id":"9007199254740993","shortTitle":"A","pinned":true,"color":"COLOR_RED","weight":0,"seal":"AQI=",
		"teamId":"18446744073709551615","dueAt":"2026-01-31T09:30:00Z","remind":"90s","nickname":"","extra":{"a":[1,null]},
		"mask":"shortTitle,dueAt","attachment":{"@type":"example.com/notes.Key","id":"7"},"marks":{"-1":"COLOR_RED"},"replies":[` + unset + `]}`
)

func TestMessagesFollowProtoJSON(t *testing.T) {
	everyWay(t, func(t *testing.T, reg *helve.Registry, prefix string) {
		expect.JSON(t, schemas.Call(t, reg, prefix+"put", `{}`), unset)
		expect.JSON(t, schemas.Call(t, reg, prefix+"put", full), full)
		expect.JSON(t, schemas.Call(t, reg, prefix+"get", `{"id":9007199254740993}`), full)
		expect.JSON(t, schemas.Call(t, reg, prefix+"count", ``), `"2"`)
		expect.Contains(t, string(schemas.Call(t, reg, prefix+"put", `{"shortTitle":"B","email":"a","teamId":null}`)), `"shortTitle":"B"`, `"email":"a"`)

		for arguments, problem := range map[string]string{
			`{"email":"a","teamId":"1"}`:                             "teamId",
			`{"replies":[{"email":"a","teamId":"1"}]}`:               "/replies/0",
			`{"color":"BLUE"}`:                                       "COLOR_RED",
			`{"id":"9223372036854775808"}`:                           "id",
			`{"attachment":{"@type":"a/notes.Key","idd":"7"}}`:       "idd",
			`{"attachment":{"@type":"a/notes.Note","color":"BLUE"}}`: "BLUE",
			`{"remind":"1h"}`:                                        "/remind",
		} {
			expect.Contains(t, helvetest.Fail(t, reg, prefix+"put", arguments, helve.CodeInvalidArguments), problem)
		}
		helvetest.Fail(t, reg, prefix+"fail", `{}`, helve.CodeInvalidArguments)
	})
}

func TestAStatusReachesTheModelWithItsCode(t *testing.T) {
	everyWay(t, func(t *testing.T, reg *helve.Registry, prefix string) {
		fail := func(code codes.Code, want helve.Code) string {
			return helvetest.Fail(t, reg, prefix+"fail", fmt.Sprintf(`{"value":%d}`, code), want)
		}
		expect.Contains(t, helvetest.Fail(t, reg, prefix+"get", `{"id":"1"}`, helve.CodeToolError), "NOT_FOUND: no such note")
		expect.Contains(t, fail(codes.FailedPrecondition, helve.CodeToolError), "FAILED_PRECONDITION: as asked")
		expect.Contains(t, fail(codes.Unavailable, helve.CodeOutcomeUnknown), "UNAVAILABLE: as asked")
		for _, code := range []codes.Code{codes.Canceled, codes.Unknown, codes.DeadlineExceeded, codes.Internal, codes.DataLoss} {
			fail(code, helve.CodeOutcomeUnknown)
		}
	})
}

func TestOnlyAWriteIsInDoubtWhenTheServerIsGone(t *testing.T) {
	reg, server := overGRPC(t)
	server.Stop()
	expect.Contains(t, helvetest.Fail(t, reg, "client_get", `{}`, helve.CodeToolError), "UNAVAILABLE")
	helvetest.Fail(t, reg, "client_fail", `{"value":0}`, helve.CodeOutcomeUnknown)
	expect.Contains(t, helvetest.Fail(t, reg, "put_all", `{"all":[{}]}`, helve.CodeOutcomeUnknown), "note 0: UNAVAILABLE: ")
	helvetest.Fail(t, reg, "clear", `{"id":1}`, helve.CodeOutcomeUnknown)
}

func TestAMessageIsPreviewedAndRestored(t *testing.T) {
	reg, _ := overGRPC(t)
	schemas.Call(t, reg, "client_put", full)
	const edit = `{"id":"9007199254740993","shortTitle":"B"}`
	expect.JSON(t, expect.Text(helvetest.Preview(t, reg, "client_put", edit).Changes), `[{"path":"/shortTitle","before":"A","after":"B"}]`)
	expect.OK(t, helvetest.Write(t, reg, "client_put", edit)())
	expect.JSON(t, schemas.Call(t, reg, "client_get", `{"id":"9007199254740993"}`), full)
}

func TestAPreviewShowsFieldsThatWereUnset(t *testing.T) {
	reg, _ := overGRPC(t)
	schemas.Call(t, reg, "client_put", `{"id":"1"}`)
	changes := helvetest.Preview(t, reg, "client_put", `{"id":"1","weight":2,"email":"a"}`).Changes
	expect.JSON(t, expect.Text(changes), `[{"path":"/weight","after":2},{"path":"/email","after":"a"}]`)
}

func TestCommentsDescribeFields(t *testing.T) {
	def, _ := helvetest.Registry(t, Server{}.HelveTools()...).Lookup(t.Context(), "server_put")
	expect.Equal(t, def.Description, "Stores a note.")
	expect.Contains(t, string(def.InputSchema), "The note's own number.", "A person's address. Give at most one of email, teamId.", "Whom it is for. Give")
}
