package sandbox

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestMistakesAreFoundWhenTheToolIsMade(t *testing.T) {
	a := func(schema string) []Param { return []Param{{"a", json.RawMessage(schema)}} }
	for _, c := range []struct {
		run    string
		params []Param
		policy Policy
		want   string
	}{
		{want: "no program"},
		{run: "{a}", params: a(""), want: "cannot choose the program"},
		{run: "p --{a}", params: a(""), want: "would choose the option"},
		{run: "p -{a}", params: a(""), want: "would choose the option"},
		{run: "p {}", want: "write {{ for the brace"},
		{run: "p {a}", want: "{a} is not a parameter"},
		{run: "p", params: a(""), want: "not used"},
		{run: "p {a}", params: append(a(""), a("")...), want: "declared twice"},
		{run: "p {a}", params: a(`{"type":"object"}`), want: "must be a string"},
		{run: "p {a}", params: a(`{"default":null}`), want: "null cannot"},
		{run: "p x{a}", params: a(`{"type":"array"}`), want: "by itself"},
		{run: "p", policy: Policy{Read: []string{"absent"}}, want: `"absent"`},
		{run: "p", policy: Policy{Write: []string{""}}, want: "it is empty"},
		{run: "p", policy: Policy{Read: []string{"/"}}, want: "its own /"},
		{run: "p", policy: Policy{Timeout: -1}, want: "negative"},
		{run: "p", policy: Policy{Env: map[string]string{"A=B": ""}}, want: `"A=B"`},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := Command{helve.Definition{Name: "n", Description: "d"}, strings.Fields(c.run), c.params, c.policy}.Tool()
			expect.Error(t, err, c.want)
		})
	}
}

func TestTargetFollowsTemplateAndPolicy(t *testing.T) {
	define := func(c Command) helve.Definition { return registry(t, c).Definitions(t.Context())[0] }
	plain := define(Shell(Policy{}))
	expect.Equal(t, plain.Risk, helve.R3)
	expect.Equal(t, define(Shell(Policy{})).Target, plain.Target)

	traced := Shell(Policy{})
	traced.Run[1] = "-xc"
	for _, c := range []Command{
		traced, Shell(Policy{Network: true}), Shell(Policy{Unconfined: true}), Shell(Policy{Timeout: time.Hour}),
		Shell(Policy{Write: []string{"."}}), Shell(Policy{Env: map[string]string{"A": "b"}}),
	} {
		if define(c).Target == plain.Target {
			t.Errorf("%v under %+v has the same target", c.Run, c.Policy)
		}
	}
}

func TestParametersReachTheProgram(t *testing.T) {
	needConfinement(t)
	reg := registry(t, Command{
		Definition: helve.Definition{Name: "n", Description: "d"},
		Run:        []string{"printf", "[%s]", "{text}", "n={n}", "{rest}"},
		Params:     []Param{{Name: "text"}, {"n", json.RawMessage(`{"type":"integer","default":3}`)}, {"rest", json.RawMessage(`{"type":"array","default":[]}`)}},
	})
	with := func(args string) helve.Result {
		return reg.Call(t.Context(), helve.Call{Name: "n", Arguments: json.RawMessage(args)})
	}
	expect.Equal(t, decode(t, with(`{"text":"a b; $HOME"}`)).Stdout, "[a b; $HOME][n=3]")
	expect.Equal(t, decode(t, with(`{"text":"","n":"4","rest":["x","y"]}`)).Stdout, "[][n=4][x][y]")
	failure(t, with(`{}`), helve.CodeInvalidArguments, "text")
	failure(t, with(`{"text":"-v"}`), helve.CodeInvalidArguments, "read as an option")
}

func TestResultsTellHowACommandEnded(t *testing.T) {
	needConfinement(t)
	for script, want := range map[string]result{
		"echo out; echo err >&2; exit 3": {ExitCode: 3, Stdout: "out\n", Stderr: "err\n"},
		"exit 125":                       {ExitCode: 125},
		"kill $$":                        {ExitCode: 143},
		"cat":                            {},
		`printf 'a\377'`:                 {Stdout: "a\uFFFD"},
		"printf 1234567é":                {Stdout: "1234567", Truncated: true},
		"yes | head -c 999999 >&2; echo": {Stdout: "\n", Stderr: "y\ny\ny\ny\n", Truncated: true},
	} {
		for _, unconfined := range []bool{false, true} {
			expect.Equal(t, sh(t, Policy{MaxOutputBytes: 8, Unconfined: unconfined}, script), want)
		}
	}
}

func TestASetUpFailureIsNoExitCode(t *testing.T) {
	needConfinement(t)
	failure(t, call(t, Policy{Dir: t.TempDir()}, "true"), helve.CodeToolError, "did not run", "working directory")
	reg := registry(t, Command{Definition: helve.Definition{Name: "n", Description: "d"}, Run: []string{"absent"}})
	failure(t, reg.Call(t.Context(), helve.Call{Name: "n"}), helve.CodeToolError, "did not run", `no program "absent"`)
}

func TestATimedOutWriteHasAnUnknownOutcome(t *testing.T) {
	needConfinement(t)
	for risk, code := range map[helve.Risk]helve.Code{helve.R1: helve.CodeTimeout, helve.Unrated: helve.CodeOutcomeUnknown} {
		for _, unconfined := range []bool{false, true} {
			c := Shell(Policy{Timeout: 50 * time.Millisecond, Unconfined: unconfined})
			c.Definition.Risk = risk
			failure(t, registry(t, c).Call(t.Context(), scriptCall("sleep 30")), code)
		}
	}
}
