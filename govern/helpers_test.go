package govern_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestMain(m *testing.M) {
	if os.Getenv(childDatabase) != "" {
		child()
	}
	// Flags on the command line still win. Most tests wait more than they work.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.nofailfile": "true", "test.parallel": "4"} {
		_ = flag.Set(name, value)
	}
	os.Exit(m.Run())
}

var (
	ann   = helve.Principal{ID: "ann", Attributes: map[string]string{"team": "sales"}}
	bob   = helve.Principal{ID: "bob"}
	carol = helve.Principal{ID: "carol", Roles: []string{govern.RoleApprover}}
	dave  = helve.Principal{ID: "dave", Roles: []string{govern.RoleAdmin}}

	testKey = []byte(strings.Repeat("k", 32))
	quiet   = slog.New(slog.DiscardHandler)

	// byHand leaves it to the test to run operations, with Wait or Step.
	byHand = govern.WithWorkers(0)
)

const schema = `{"type":"object","additionalProperties":false,"properties":{
	"n":{"type":"integer"},"amount":{"type":"number"},"text":{"type":"string"},"unit":{"type":"string","default":"kg"},
	"token":{"type":"string","writeOnly":true,"maxLength":40}}}`

func each(t *testing.T, test func(t *testing.T, database string)) {
	t.Parallel()
	dbtest.Each(t, test)
}

// rig is a governor with its registry, and a note of all that its tools did.
type rig struct {
	*govern.Governor
	t   testing.TB
	ctx context.Context
	reg *helve.Registry

	mu   sync.Mutex
	runs []run
}

type run struct{ tool, principal, arguments, key string }

// bare returns a rig without tools.
func bare(t testing.TB, database string, options ...govern.Option) *rig {
	t.Helper()
	gov, err := govern.Open(t.Context(), database, append([]govern.Option{govern.WithKey(testKey), govern.WithLogger(quiet)}, options...)...)
	expect.OK(t, err)
	t.Cleanup(func() { expect.OK(t, gov.Close()) })
	return &rig{Governor: gov, t: t, ctx: t.Context(), reg: helve.NewRegistry(helve.WithGate(gov), helve.WithLogger(quiet))}
}

// open returns a rig with a tool of each risk from R1 up.
func open(t testing.TB, database string, options ...govern.Option) *rig {
	t.Helper()
	r := bare(t, database, options...)
	for name, risk := range map[string]helve.Risk{"look": helve.R1, "jot": helve.R2, "pay": helve.R3, "wipe": helve.R4, "never": helve.R5} {
		r.set(helve.Definition{Name: name, Risk: risk}, nil)
	}
	return r
}

type handler = func(context.Context, json.RawMessage) (any, error)

// set adds or replaces a tool. Without a handler, it returns its arguments.
func (r *rig) set(def helve.Definition, handle handler, options ...helve.ToolOption) {
	if def.InputSchema == nil {
		def.InputSchema = []byte(schema)
	}
	expect.OK(r.t, r.reg.Replace([]string{def.Name}, expect.Must(helve.New(def, func(ctx context.Context, args json.RawMessage) (any, error) {
		r.did(ctx, def.Name, args)
		if handle == nil {
			return args, nil
		}
		return handle(ctx, args)
	}, options...))))
}

func (r *rig) did(ctx context.Context, what string, args json.RawMessage) {
	by, _ := helve.PrincipalFrom(ctx)
	call, _ := helve.CallFrom(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.runs = append(r.runs, run{what, by.ID, string(args), call.IdempotencyKey})
}

func (r *rig) ran() []run {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.runs)
}

func (r *rig) send(by helve.Principal, call helve.Call) helve.Result {
	return r.reg.Call(helve.WithPrincipal(r.ctx, by), call)
}

// call makes a call for Ann.
func (r *rig) call(tool, arguments string) helve.Result {
	return r.send(ann, helve.Call{Name: tool, Arguments: []byte(arguments)})
}

// ask makes a call that must be answered as pending, and returns its operation's id.
func (r *rig) ask(tool, arguments string) string {
	r.t.Helper()
	result := r.call(tool, arguments)
	if code(result) != helve.CodePending {
		r.t.Fatalf("the call is not pending: %s", result.Text())
	}
	return result.Operation
}

func (r *rig) op(id string) govern.Operation { return expect.Must(r.Operation(r.ctx, id)) }

// pass has Ann approve an operation, and returns it once it has ended.
func (r *rig) pass(id string) govern.Operation {
	expect.Must(r.Approve(r.ctx, id, ann))
	return r.wait(id)
}

func (r *rig) wait(id string) govern.Operation {
	ctx, cancel := context.WithTimeout(r.ctx, patience)
	defer cancel()
	return expect.Must(r.Wait(ctx, id))
}

func (r *rig) step(id string) govern.Operation {
	expect.OK(r.t, r.Step(r.ctx, id))
	return r.op(id)
}

func (r *rig) outcome(id string) string {
	return r.call("get_operation_outcome", `{"id":"`+id+`"}`).Text()
}

// trail returns the records that a filter picks, oldest first, as "kind outcome actor".
func (r *rig) trail(f govern.RecordFilter) (lines []string) {
	for _, record := range slices.Backward(expect.Must(r.Records(r.ctx, f))) {
		lines = append(lines, strings.TrimSpace(string(record.Kind)+" "+record.Outcome+" "+record.Actor))
	}
	return lines
}

func code(result helve.Result) helve.Code {
	if result.Failure == nil {
		return ""
	}
	return result.Failure.Code
}

func fails(t testing.TB, result helve.Result, want helve.Code, parts ...string) {
	t.Helper()
	if code(result) != want {
		t.Errorf("got %q; want the code %q", result.Text(), want)
	}
	expect.Contains(t, result.Text(), parts...)
}

// errOf returns the error of a decision, as one of the package's own if it wraps one.
func errOf[T any](_ T, err error) error {
	for _, known := range []error{govern.ErrNotFound, govern.ErrForbidden, govern.ErrConflict} {
		if errors.Is(err, known) {
			return known
		}
	}
	return err
}

// patience only keeps a test that has failed from hanging.
const patience = time.Minute

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return value
}

// held returns a handler that says when it has started, and then waits to be released.
func held() (h handler, started <-chan struct{}, release func()) {
	start, released := make(chan struct{}, 16), make(chan struct{})
	return func(ctx context.Context, _ json.RawMessage) (any, error) {
		start <- struct{}{}
		select {
		case <-released:
			return "done", nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}, start, sync.OnceFunc(func() { close(released) })
}

func returning(result any, err error) handler {
	return func(context.Context, json.RawMessage) (any, error) { return result, err }
}

// logged is all that was logged, at any level.
type logged struct {
	mu   sync.Mutex
	text []byte
}

func (l *logged) option() govern.Option {
	return govern.WithLogger(slog.New(slog.NewTextHandler(l, &slog.HandlerOptions{Level: slog.LevelDebug})))
}

func (l *logged) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, p...)
	return len(p), nil
}

func (l *logged) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.text)
}

func (l *logged) has(part string) bool { return strings.Contains(l.String(), part) }
