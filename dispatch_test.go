package helve_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func logged(t *testing.T, tool helve.Tool, options ...helve.Option) (*helve.Registry, *bytes.Buffer) {
	var log bytes.Buffer
	reg := helve.NewRegistry(append(options, helve.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))...)
	expect.OK(t, reg.Add(tool))
	return reg, &log
}

func TestAPanicIsLoggedAndHiddenFromTheModel(t *testing.T) {
	boom := func(context.Context, *helve.Request, helve.Next) helve.Result { panic("boom") }
	inTool := action(helve.Definition{Name: "t"}, func(context.Context) (any, error) { panic("boom") })
	for name, test := range map[string]struct {
		tool   helve.Tool
		option helve.Option
	}{
		"tool":            {inTool, helve.WithOptions()},
		"tool with timer": {inTool, helve.WithTimeout(time.Minute)},
		"middleware":      {named(helve.Definition{Name: "t"}), helve.WithMiddleware(boom)},
		"gate": {named(helve.Definition{Name: "t", Risk: helve.R3}),
			helve.WithGate(helve.Confirm(func(context.Context, *helve.Request) (bool, error) { panic("boom") }))},
	} {
		t.Run(name, func(t *testing.T) {
			reg, log := logged(t, test.tool, test.option)
			result := call(t, reg, "t", "")
			expect.Equal(t, code(result), helve.CodeInternal)
			expect.Lacks(t, result.Text(), "boom", "goroutine", ".go")
			expect.Contains(t, log.String(), "boom", "dispatch_test.go")
		})
	}
}

func TestTimeouts(t *testing.T) {
	for risk, want := range map[helve.Risk]helve.Code{helve.Unrated: helve.CodeTimeout, helve.R1: helve.CodeTimeout, helve.R2: helve.CodeOutcomeUnknown} {
		synctest.Test(t, func(t *testing.T) {
			deaf := action(helve.Definition{Name: "t", Risk: risk, Timeout: time.Second}, func(context.Context) (any, error) {
				time.Sleep(time.Minute)
				return "late", nil
			})
			start := time.Now()
			expect.Equal(t, code(call(t, registry(t, deaf), "t", "")), want)
			expect.Equal(t, time.Since(start), time.Second)
			time.Sleep(time.Minute)
		})
	}
}

func TestACallThatHasEndedDoesNotRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	reg := registry(t, action(helve.Definition{Name: "t", Risk: helve.R2}, func(context.Context) (any, error) { panic("ran") }))
	expect.Equal(t, code(reg.Call(ctx, helve.Call{Name: "t"})), helve.CodeCanceled)
}

func TestAToolsErrorReachesTheModelAndTheHost(t *testing.T) {
	errMissing := errors.New("no such order")
	for _, test := range []struct {
		err  error
		want helve.Code
	}{
		{errMissing, helve.CodeToolError},
		{&helve.Failure{Code: helve.CodeRateLimited, Message: "no such order"}, helve.CodeRateLimited},
		{fmt.Errorf("inner: %w", &helve.Failure{Code: helve.CodePending, Message: "no such order"}), helve.CodeToolError},
	} {
		result := call(t, registry(t, action(helve.Definition{Name: "t", ReturnDirect: true}, func(context.Context) (any, error) { return nil, test.err })), "t", "")
		expect.Equal(t, []any{code(result), errors.Is(result.Failure, test.err), result.ReturnDirect}, []any{test.want, true, false})
		expect.Contains(t, result.Text(), "no such order")
	}
}

func TestAWriteThatRanIsNeverReportedAsFailed(t *testing.T) {
	reg, log := logged(t, action(helve.Definition{Name: "t", Risk: helve.R2}, func(context.Context) (any, error) { return math.NaN(), nil }))
	result := call(t, reg, "t", "")
	expect.Equal(t, code(result), "")
	expect.Contains(t, result.Text(), "ran and succeeded")
	expect.Contains(t, log.String(), "NaN")
}

func TestLongTextIsCutWithANotice(t *testing.T) {
	long := strings.Repeat("é", 100_002)
	result := call(t, registry(t, action(helve.Definition{Name: "t"}, func(context.Context) (any, error) { return long, nil })), "t", "")
	text := result.Text()
	if len(text) > 100<<10 || len(text) < 100<<10-4 || !utf8.ValidString(text) {
		t.Errorf("the text has %d bytes, or is cut inside a character", len(text))
	}
	expect.Contains(t, text, "Truncated", "200004 bytes")
}

func TestMiddlewareSeesWhatRunsAndCannotChangeIt(t *testing.T) {
	var seen []string
	spy := func(name string) helve.Middleware {
		return func(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
			args := req.Arguments()
			seen = append(seen, name+string(args))
			clear(args)
			return next(ctx)
		}
	}
	reg, _ := logged(t, echo(t, "t", `{"type":"object","properties":{"n":{"type":"integer"},"m":{"default":1}}}`), helve.WithMiddleware(spy("outer"), spy("inner")))
	expect.Equal(t, call(t, reg, "t", `{"n":"2"}`).Text(), `{"n":2,"m":1}`)
	expect.Equal(t, seen, []string{`outer{"n":2,"m":1}`, `inner{"n":2,"m":1}`})
}

func TestARetryGetsFreshArguments(t *testing.T) {
	type in struct{ List []int }
	tool := expect.Must(helve.Func(helve.Definition{Name: "t"}, func(_ context.Context, in in) (int, error) {
		in.List[0]++
		return in.List[0], nil
	}))
	reg, _ := logged(t, tool, helve.WithMiddleware(func(ctx context.Context, _ *helve.Request, next helve.Next) helve.Result {
		next(ctx)
		return next(ctx)
	}))
	expect.Equal(t, call(t, reg, "t", `{"List":[1]}`).Text(), "2")
}

func TestAContextThatIsKeptStillTellsOfItsOwnCall(t *testing.T) {
	var kept []context.Context
	reg := registry(t, expect.Must(helve.New(helve.Definition{Name: "t", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(ctx context.Context, _ json.RawMessage) (any, error) {
			kept = append(kept, ctx)
			return "", nil
		})))
	first := helve.Call{ID: "c0", Name: "t", Arguments: json.RawMessage(`{"n":1}`), Conversation: "k"}
	reg.Call(t.Context(), first)
	call(t, reg, "t", `{"n":2}`)
	got, _ := helve.CallFrom(kept[0])
	expect.Equal(t, got, first)
}

func TestObserversHearOfRefusals(t *testing.T) {
	var heard []string
	reg, _ := logged(t, named(helve.Definition{Name: "t"}), helve.WithObserver(func(_ context.Context, r helve.Report) {
		heard = append(heard, fmt.Sprint(r.Request.Call().Name, " ", r.Stage, " ", code(r.Result)))
	}))
	call(t, reg, "x", "")
	call(t, reg, "t", "{")
	call(t, reg, "t", "")
	expect.Equal(t, heard, []string{"x 0 unknown_tool", "t 1 invalid_arguments", "t 3 "})
}

func TestSecretsStayOutOfMessagesAndLogs(t *testing.T) {
	type login struct {
		Password string `json:"password" helve:"secret,max=10"`
		Panic    bool   `json:"panic,omitempty"`
	}
	tool := expect.Must(helve.Func(helve.Definition{Name: "t"}, func(_ context.Context, in login) (string, error) {
		if in.Panic {
			panic("bad " + in.Password)
		}
		return "", fmt.Errorf("%q was refused", in.Password)
	}))
	var shown []byte
	reg, log := logged(t, tool, helve.WithObserver(func(_ context.Context, r helve.Report) { shown = append(shown, r.Request.MaskedArguments()...) }))
	var texts string
	for _, args := range []string{`{"password":"hunter2"}`, `{"password":"hunter2","panic":true}`, `{"password":"hunter2hunter2"}`, `{"pasword":"hunter2"}`, `{"password":hunter2}`} {
		texts += call(t, reg, "t", args).Text()
	}
	expect.Lacks(t, texts+log.String()+string(shown), "hunter2")
	expect.Contains(t, texts+log.String()+string(shown), `"[secret]" was refused`, "bad [secret]", `{"password":"[secret]"}`)
}

func TestCallsAreReadInBothForms(t *testing.T) {
	for _, text := range []string{
		`{"id":"c1","name":"t","arguments":{"n":1},"Conversation":"x","IdempotencyKey":"x","idempotency_key":"x"}`,
		`{"id":"c1","type":"function","function":{"name":"t","arguments":"{\"n\":1}"}}`,
	} {
		var got helve.Call
		expect.OK(t, json.Unmarshal([]byte(text), &got))
		expect.Equal(t, got, helve.Call{ID: "c1", Name: "t", Arguments: json.RawMessage(`{"n":1}`)})
	}
	expect.Error(t, json.Unmarshal([]byte(`{"name":"t","input":{"n":1}}`), new(helve.Call)), `"arguments"`)
	expect.JSON(t, call(t, registry(t, named(helve.Definition{Name: "t"})), "t", ""), `{"role":"tool","tool_call_id":"c1","content":"t"}`)
}
