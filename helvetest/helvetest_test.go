package helvetest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

// recorder is a test whose complaints are kept.
type recorder struct {
	testing.TB
	said string
}

func (r *recorder) Errorf(format string, args ...any) { r.said += fmt.Sprintf(format, args...) }

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func complaints(t *testing.T, test func(testing.TB)) string {
	r := &recorder{TB: t}
	var done sync.WaitGroup
	done.Go(func() { test(r) })
	done.Wait()
	return r.said
}

type order struct {
	Count int `json:"count"`
}

func buy(risk helve.Risk) helve.Tool {
	return expect.Must(helve.Func(helve.Definition{Name: "buy", Risk: risk}, func(_ context.Context, in order) (order, error) { return in, nil }))
}

func TestAnUnexpectedOutcomeEndsTheTest(t *testing.T) {
	tools := helvetest.Registry(t, buy(helve.R4))
	expect.Equal(t, helvetest.Call[order](t, tools, "buy", `{"count":"2"}`), order{2})
	expect.Contains(t, complaints(t, func(tb testing.TB) { helvetest.Call[order](tb, tools, "buy", `{}`) }), "buy failed", "/count")
	expect.Contains(t, complaints(t, func(tb testing.TB) { helvetest.Call[int](tb, tools, "buy", `{"count":1}`) }), "does not fit")
	expect.Contains(t, complaints(t, func(tb testing.TB) { helvetest.Fail(tb, tools, "buy", `{"count":1}`, helve.CodeDenied) }), "should fail with denied")
}

func TestTheApproverDeclinesAndRemembers(t *testing.T) {
	approver := &helvetest.Approver{Deny: []string{"buy"}}
	reg := helve.NewRegistry(helve.WithGate(approver))
	expect.OK(t, reg.Add(buy(helve.R3)))
	expect.Contains(t, helvetest.Fail(t, reg, "buy", `{"count":"2"}`, helve.CodeDenied), "declined")
	expect.JSON(t, approver.Asked()[0].Arguments, `{"count":2}`)
}

func TestGoldenNamesWhatChanged(t *testing.T) {
	file := filepath.Join(t.TempDir(), "testdata", "tools.json")
	check := func(risk helve.Risk) string {
		return complaints(t, func(tb testing.TB) { helvetest.Golden(tb, helvetest.Registry(t, buy(risk)), file) })
	}
	t.Setenv("HELVE_UPDATE", "")
	expect.Contains(t, check(helve.R3), "HELVE_UPDATE=1")
	t.Setenv("HELVE_UPDATE", "1")
	check(helve.R3)
	t.Setenv("HELVE_UPDATE", "")
	expect.OK(t, os.WriteFile(file, []byte("\uFEFF"+strings.ReplaceAll(string(expect.Must(os.ReadFile(file))), "\n", "\r\n")), 0o600))
	expect.Equal(t, check(helve.R3), "")
	expect.Contains(t, check(helve.R2), `buy/risk was "R3" and is "R2"`)
}

func TestApprovedAndBackgroundCallsRunAsStoredOnes(t *testing.T) {
	type key string
	approver := new(helvetest.Approver) // shared by the registries
	for i, test := range []struct {
		def  helve.Definition
		want string
	}{
		{helve.Definition{Risk: helve.R2}, "middleware <nil> test-user false"},
		{helve.Definition{Risk: helve.R3}, "<nil> hook test-user true"},
		{helve.Definition{Risk: helve.R4}, "<nil> hook test-user true"},
		{helve.Definition{Risk: helve.R1, Background: true}, "<nil> hook test-user true"},
	} {
		reg := helve.NewRegistry(helve.WithGate(approver),
			helve.WithMiddleware(func(ctx context.Context, _ *helve.Request, next helve.Next) helve.Result {
				return next(context.WithValue(ctx, key("middleware"), "middleware"))
			}),
			helve.WithStoredContext(func(ctx context.Context, _ *helve.Request) (context.Context, error) {
				return context.WithValue(ctx, key("hook"), "hook"), nil
			}))
		test.def.Name = "t"
		expect.OK(t, reg.Add(expect.Must(helve.Func(test.def, func(ctx context.Context, _ struct{}) (string, error) {
			by, _ := helve.PrincipalFrom(ctx)
			call, _ := helve.CallFrom(ctx)
			return fmt.Sprintf("%d %v %v %s %t", i, ctx.Value(key("middleware")), ctx.Value(key("hook")), by.ID, call.IdempotencyKey != ""), nil
		}))))
		expect.Equal(t, helvetest.Call[string](t, reg, "t", ""), fmt.Sprintf("%d %s", i, test.want))
	}
}

func TestCallReadsADurationAsHelveWritesIt(t *testing.T) {
	type lease struct{ Left []time.Duration }
	want := lease{[]time.Duration{90 * time.Second}}
	tool := expect.Must(helve.Func(helve.Definition{Name: "lease"}, func(context.Context, struct{}) (lease, error) { return want, nil }))
	expect.Equal(t, helvetest.Call[lease](t, helvetest.Registry(t, tool), "lease", `{}`), want)
}
