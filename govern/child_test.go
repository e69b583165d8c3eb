package govern_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// With these in its environment, the test binary is a program that uses a governor.
const (
	childDatabase = "HELVE_CHILD_DATABASE"
	childKeyFile  = "HELVE_CHILD_KEY_FILE" // it opens the database when its input ends, and leaves a note
	childBackend  = "HELVE_CHILD_BACKEND"  // it calls and decides as that server says, until its input ends
)

type process struct {
	*exec.Cmd
	input  io.Closer
	said   chan struct{} // closes when it is ready, or has ended
	errors logged
}

func spawn(t *testing.T, database, setting string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), expect.Must(os.Executable())), said: make(chan struct{})} //nolint:gosec // it is this program
	p.Env, p.Stderr, p.input = append(os.Environ(), childDatabase+"="+database, setting), &p.errors, expect.Must(p.StdinPipe())
	output := bufio.NewReader(expect.Must(p.StdoutPipe()))
	expect.OK(t, p.Start())
	go func() {
		_, _ = output.ReadString('\n') // an end shows in Wait
		close(p.said)
	}()
	return p
}

func child() {
	ctx, database, backend := context.Background(), os.Getenv(childDatabase), remote(os.Getenv(childBackend))
	if backend != "" {
		gov := expect.Must(govern.Open(ctx, database, crashOptions...))
		reg := helve.NewRegistry(helve.WithGate(gov))
		if err := reg.Add(backend.tools()...); err != nil {
			log.Fatal(err)
		}
		for range 2 {
			go backend.keepCalling(ctx, reg)
			go backend.keepDeciding(ctx, gov)
		}
	}
	fmt.Println("ready")
	expect.Must(io.ReadAll(os.Stdin))
	if backend == "" {
		gov := expect.Must(govern.Open(ctx, database, govern.WithKeyFile(os.Getenv(childKeyFile))))
		if err := errors.Join(gov.Note(ctx, dave, "opened"), gov.Close()); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(0)
}

var crashOptions = []govern.Option{govern.WithKey(testKey), govern.WithLease(time.Second), govern.WithLogger(quiet)}

// crashTools take turns, so a call that is repeated goes to the same tool.
var crashTools = []helve.Definition{
	{Name: "pay", Risk: helve.R3}, {Name: "put", Risk: helve.R3, Idempotent: true}, {Name: "jot", Risk: helve.R2}, {Name: "wipe", Risk: helve.R4},
}

// remote is the URL of the crash test's backend.
type remote string

func (r remote) ask(words ...string) string {
	response := expect.Must(http.PostForm(string(r), url.Values{"words": words})) //nolint:gosec,bodyclose // the test's own server, and closed below
	defer response.Body.Close()
	return string(expect.Must(io.ReadAll(response.Body)))
}

func (r remote) tools() (tools []helve.Tool) {
	for _, def := range crashTools {
		tools = append(tools, expect.Must(helve.Func(def, func(ctx context.Context, in struct {
			N string `json:"n"`
		}) (string, error) {
			call, _ := helve.CallFrom(ctx)
			return r.ask("effect", in.N, call.IdempotencyKey, def.Name), nil
		})))
	}
	return tools
}

func (r remote) keepCalling(ctx context.Context, reg *helve.Registry) {
	for ; ; time.Sleep(20 * time.Millisecond) { //nolint:gosec // it runs until it is killed
		n, tool, _ := strings.Cut(r.ask("next"), " ")
		result := reg.Call(helve.WithPrincipal(ctx, ann), helve.Call{Name: tool, Arguments: json.RawMessage(`{"n":"` + n + `"}`), IdempotencyKey: n})
		if result.Operation != "" {
			r.ask("stored", n, result.Operation)
		}
	}
}

func (r remote) keepDeciding(ctx context.Context, gov *govern.Governor) {
	for ; ; time.Sleep(5 * time.Millisecond) {
		pending := expect.Must(gov.Operations(ctx, govern.OperationFilter{States: []govern.State{govern.Pending}, Limit: 3}))
		if len(pending) == 0 {
			continue
		}
		id := pending[rand.N(len(pending))].ID //nolint:gosec // no secret
		verdict, who, _ := strings.Cut(r.ask("verdict", id), " ")
		by := helve.Principal{ID: who, Roles: carol.Roles}
		var err error
		if verdict == "approved" {
			_, err = gov.Approve(ctx, id, by)
		} else {
			_, err = gov.Deny(ctx, id, by, "") //nolint:gosec // it runs until it is killed
		}
		if err == nil {
			r.ask(verdict, id, who)
		} else if !errors.Is(err, govern.ErrConflict) {
			log.Fatal(err)
		}
	}
}
