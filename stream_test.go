package helve_test

import (
	"context"
	"fmt"
	"iter"
	"testing"
	"testing/synctest"

	"github.com/helve/helve"
	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/testkit/expect"
)

// counter streams the numbers below n, with progress before each.
func counter(n int, ended *bool) helve.Tool {
	return helve.Bind(helve.Definition{Name: "count", InputSchema: []byte(`{"type":"object"}`)}, helve.Binding[any, any]{
		Decode: func(r *codec.Reader, v *any) { *v = codec.Any(r) },
		Stream: func(ctx context.Context, _ *any) iter.Seq2[any, error] {
			return func(yield func(any, error) bool) {
				defer func() { *ended = true }()
				for i := range n {
					helve.ReportProgress(ctx, helve.Progress{Done: float64(i), Total: float64(n)})
					if !yield(i, nil) {
						return
					}
				}
			}
		},
	})
}

func ExampleEvents() {
	reg := helve.NewRegistry()
	_ = reg.Add(counter(2, new(bool)))
	for event := range helve.Events(context.Background(), reg, helve.Call{Name: "count"}) {
		switch {
		case event.Progress != nil:
			fmt.Println("progress", event.Progress.Done, "of", event.Progress.Total)
		case event.Item != nil:
			fmt.Println("item", event.Item.Text())
		default:
			fmt.Println("result", event.Result.Text())
		}
	}
	// Output:
	// progress 0 of 2
	// item 0
	// progress 1 of 2
	// item 1
	// result [0,1]
}

// The bubble fails the test if a goroutine is left behind.
func TestLeavingTheLoopEndsTheTool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ended := false
		for event := range helve.Events(t.Context(), registry(t, counter(1<<40, &ended)), helve.Call{Name: "count"}) {
			if event.Item != nil {
				break
			}
		}
		expect.Equal(t, ended, true)
	})
}

func TestTheEventsOfAnInnerCallAreNotTheOuterOnes(t *testing.T) {
	inner := registry(t, counter(3, new(bool)))
	outer := registry(t, action(helve.Definition{Name: "outer"}, func(ctx context.Context) (any, error) {
		return inner.Call(ctx, helve.Call{Name: "count"}).Text(), nil
	}))
	for event := range helve.Events(t.Context(), outer, helve.Call{Name: "outer"}) {
		expect.Equal(t, event.Result.Text(), "[0,1,2]")
	}
}
