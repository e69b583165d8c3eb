package offer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
)

const defaultConcurrency = 8

// ErrUnfinished is the error of a stream that ends before its response does.
var ErrUnfinished = errors.New("helve: the stream ended before the response was finished, so no call ran")

// Call is a call in a model's response.
type Call struct {
	helve.Call
	// Cut is the reason why the response stopped, if the call may be incomplete.
	Cut string
}

// Answer gives each call of one response its result. Reads run side by side. Any
// other call runs alone, after those before it have finished. So each call sees
// the same state as if all had run in the model's order.
func (o *Offer) Answer(ctx context.Context, responseID string, calls []Call) []helve.Result {
	results := make([]helve.Result, len(calls))
	slots := make(chan struct{}, cmp.Or(max(o.Concurrency, 0), defaultConcurrency))
	var reads sync.WaitGroup
	for i, call := range calls {
		if call.Cut != "" {
			results[i] = refusal(call.ID, fmt.Sprintf("%.100s did not run: the response stopped (%s) before this call was sure to be complete. Make the call again, shorter if you can",
				call.Name, call.Cut), nil)
			continue
		}
		ctx := ctx
		call.Conversation = o.Conversation
		if o.Conversation != "" && responseID != "" {
			// The key depends only on the response, so answering it again after a crash
			// does not repeat a governed write.
			identity := jsontree.NewStrings(o.Conversation, responseID, strconv.Itoa(i), call.ID, call.Name, string(call.Arguments))
			call.IdempotencyKey = fmt.Sprintf("%x", sha256.Sum256(identity.Append(nil)))
			ctx = accepted.WithDerivedKey(ctx, call.IdempotencyKey)
		}
		if def, _ := o.toolset.Lookup(ctx, call.Name); !def.Risk.IsRead() {
			reads.Wait()
			results[i] = o.Call(ctx, call.Call)
			continue
		}
		slots <- struct{}{}
		reads.Go(func() {
			defer func() { <-slots }()
			results[i] = o.Call(ctx, call.Call)
		})
	}
	reads.Wait()
	return results
}

// Call answers a call whose arguments were written for the schema that was shown.
func (o *Offer) Call(ctx context.Context, call helve.Call) helve.Result {
	schema := o.schemas[call.Name]
	if schema == nil {
		return o.toolset.Call(ctx, call)
	}
	var rounded []string
	if call.Arguments, rounded = schema.Restore(call.Arguments); rounded != nil {
		var problems []helve.Problem
		for _, path := range rounded {
			problems = append(problems, helve.Problem{Path: path, Message: "a number this large loses digits on the way here; send it as a string"})
		}
		return refusal(call.ID, call.Name+" did not run. Correct its arguments and call it again:", problems)
	}
	result := o.toolset.Call(ctx, call)
	if result.Failure != nil && len(schema.Aliases()) > 0 {
		shown := *result.Failure
		shown.Problems = nil
		for _, p := range result.Failure.Problems {
			shown.Problems = append(shown.Problems, helve.Problem{Path: schema.ShownPath(p.Path), Message: p.Message})
		}
		result.Failure = &shown
	}
	return result
}

func refusal(id, message string, problems []helve.Problem) helve.Result {
	return helve.Result{CallID: id, Failure: &helve.Failure{Code: helve.CodeInvalidArguments, Message: message, Problems: problems}}
}

// Stream is the stream of the OpenAI and Anthropic SDKs.
type Stream[Event any] interface {
	Next() bool
	Current() Event
	Err() error
	Close() error
}

// Drain passes each event to watch, which may be nil, and to take, and closes the stream.
func Drain[Event any](stream Stream[Event], watch func(Event), take func(Event) error) error {
	defer stream.Close()
	for stream.Next() {
		if watch != nil {
			watch(stream.Current())
		}
		if err := take(stream.Current()); err != nil {
			return err
		}
	}
	return stream.Err()
}
