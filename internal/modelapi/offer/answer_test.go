package offer

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/testkit/expect"
)

func answer(t *testing.T, settings Settings, responseID, names string, run func(context.Context) string) (texts []string) {
	reg := helve.NewRegistry()
	for name, risk := range map[string]helve.Risk{"read": helve.R1, "write": helve.R2, "unrated": helve.Unrated} {
		expect.OK(t, reg.Add(expect.Must(helve.New(helve.Definition{Name: name, Risk: risk},
			func(ctx context.Context, _ json.RawMessage) (any, error) { return run(ctx), nil }))))
	}
	var calls []Call
	for name := range strings.FieldsSeq(names) {
		calls = append(calls, Call{Call: helve.Call{Name: name}})
	}
	o := expect.Must(New(t.Context(), reg, API{Dialect: dialect.OpenAI}, []func(*Settings){func(s *Settings) { *s = settings }}))
	for _, result := range o.Answer(t.Context(), responseID, calls) {
		texts = append(texts, result.Text())
	}
	return texts
}

func TestReadsRunTogetherAndWritesAloneInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		starts := answer(t, Settings{Concurrency: 2}, "", "read read read write unrated read read", func(context.Context) string {
			defer time.Sleep(time.Second)
			return fmt.Sprint(time.Since(start).Seconds())
		})
		expect.Equal(t, starts, strings.Fields("0 0 1 2 3 4 4"))
	})
}

func TestOneResponseAlwaysGivesTheSameKeys(t *testing.T) {
	keys := func(conversation, responseID string) []string {
		return answer(t, Settings{Conversation: conversation}, responseID, "write write", func(ctx context.Context) string {
			call, _ := helve.CallFrom(ctx)
			return call.IdempotencyKey
		})
	}
	first := keys("c", "r")
	expect.Equal(t, keys("c", "r"), first)
	expect.Lacks(t, fmt.Sprint(first[1], keys("c", "s"), keys("d", "r")), first[0])
	expect.Equal(t, keys("", "r"), []string{"", ""})
}
