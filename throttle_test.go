package helve_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestEachToolAndPrincipalHasItsOwnRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reg := helve.NewRegistry(helve.WithMiddleware(helve.Throttle(helve.Quota{Calls: 2, PerTool: true, PerPrincipal: true, Tools: []string{"a", "b"}})))
		expect.OK(t, reg.Add(named(helve.Definition{Name: "a"}), named(helve.Definition{Name: "b"}), named(helve.Definition{Name: "free"})))
		try := func(who string, tools ...string) (texts string) {
			for _, name := range tools {
				texts += reg.Call(helve.WithPrincipal(t.Context(), helve.Principal{ID: who}), helve.Call{Name: name}).Text()
			}
			return texts
		}
		expect.Equal(t, try("ann", "a", "a", "b", "free", "free", "free")+try("bob", "a"), "aabfreefreefreea")
		for i := range 500 { // other principals make it sweep
			try(strings.Repeat("x", i), "a")
		}
		expect.Contains(t, try("ann", "a"), "rate_limited", "Try again in 30s")
		time.Sleep(30 * time.Second)
		expect.Contains(t, try("ann", "a", "a"), "aError (rate_limited)")
	})
}

func TestACallBeyondTheConcurrencyLimitWaitsAndThenIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reg := helve.NewRegistry(helve.WithMiddleware(helve.Throttle(helve.Quota{Concurrent: 2, Wait: 90 * time.Second})))
		expect.OK(t, reg.Add(action(helve.Definition{Name: "slow"}, func(context.Context) (any, error) {
			time.Sleep(time.Minute)
			return nil, nil
		})))
		codes, counts := make(chan helve.Code), map[helve.Code]int{}
		for range 5 {
			go func() { codes <- code(call(t, reg, "slow", "")) }()
		}
		for range 5 {
			counts[<-codes]++
		}
		expect.Equal(t, counts, map[helve.Code]int{"": 4, helve.CodeRateLimited: 1})
	})
}

func TestCallsAreLoggedWithoutSecrets(t *testing.T) {
	var log strings.Builder
	reg := helve.NewRegistry(helve.WithObserver(helve.LogCalls(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))))
	expect.OK(t, reg.Add(echo(t, "login", `{"type":"object","properties":{"pin":{"type":"string","writeOnly":true,"maxLength":7}}}`)))
	call(t, reg, "login", `{"pin":"hunter2"}`)
	call(t, reg, "login", `{"pin":"hunter22"}`)
	expect.Contains(t, log.String(), `level=INFO msg="tool call" tool=login outcome=ok call=c1`, "[secret]", "level=WARN", "outcome=invalid_arguments")
	expect.Lacks(t, log.String(), "hunter")
}
