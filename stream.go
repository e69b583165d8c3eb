package helve

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
)

// Progress says how far a tool has come.
type Progress struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total,omitempty"` // 0 if unknown
	Message string  `json:"message,omitempty"`
}

// ReportProgress tells whoever follows the call how far its tool has come. It
// waits until they have taken the report, and does nothing if no one follows.
func ReportProgress(ctx context.Context, p Progress) {
	if s, ok := ctx.Value(scopeKey{}).(*scope); ok {
		p.Message = s.request().Scrub(p.Message)
		s.emit(Event{Progress: &p})
	}
}

// Event is one thing that happens during a call. Exactly one field is set.
type Event struct {
	Progress *Progress
	// Item is one item of a tool that streams.
	Item *Result
	// Result is the call's result, and always the last event. For a tool that
	// streams, it holds all the items.
	Result *Result
}

// Events makes a call and yields its events as they come. Leaving the loop
// early cancels the call and waits for it to end.
func Events(ctx context.Context, tools Toolset, call Call) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		ctx, cancel := context.WithCancel(ctx)
		events := make(chan Event)
		listen := listener(func(running context.Context, event Event) {
			select {
			case events <- event:
			case <-ctx.Done():
			case <-running.Done():
			}
		})
		done := make(chan struct{})
		var result Result
		go func() {
			defer close(done)
			result = tools.Call(context.WithValue(ctx, listenerKey{}, listen), call)
		}()
		defer func() {
			cancel()
			<-done
		}()
		for {
			select {
			case event := <-events:
				if !yield(event) {
					return
				}
			case <-done:
				yield(Event{Result: &result})
				return
			}
		}
	}
}

type listenerKey = accepted.ListenerKey

// listener takes the events of one call. It gets the context of the running tool, and
// stops waiting when that ends.
type listener func(running context.Context, event Event)

func (s *scope) emit(event Event) {
	if listen, ok := s.Context.Value(listenerKey{}).(listener); ok {
		listen(s, event)
	}
}

// maxCollected bounds the memory that one stream's result takes.
const maxCollected = 16 << 20

// collector gathers the items of a stream into one result: a list of content
// if any item is content, and otherwise a JSON array.
type collector struct {
	items   []output
	size    int
	limit   int
	dropped int
	unshown error // why an item could not be shown
}

func (c *collector) add(item output) {
	const overhead = 64 // of an item in memory, so that empty ones count too
	c.size += overhead + len(item.text)
	for _, part := range item.content() {
		c.size += len(part.Data)
	}
	if c.size > c.limit && len(c.items) > 0 {
		c.dropped++
		return
	}
	c.items = append(c.items, item)
}

// partial returns what a stream that failed had produced, if anything.
func (c *collector) partial() output {
	if c == nil || len(c.items) == 0 {
		return output{}
	}
	return c.output()
}

func (c *collector) output() output {
	var content []Content
	var texts []string
	var secrets []jsontree.Member
	rich := false
	for _, item := range c.items {
		secrets = append(secrets, item.secrets()...)
		if item.isContent() {
			content = append(content, item.content()...)
			rich = true
			continue
		}
		content = append(content, Content{Text: item.text})
		if !item.isJSON {
			item.text = jsontree.Quote(item.text)
		}
		texts = append(texts, item.text)
	}
	out := output{text: "[" + strings.Join(texts, ",") + "]", isJSON: true}
	if !rich && c.dropped == 0 {
		return out.withSecrets(secrets)
	}
	if !rich {
		content = []Content{{Text: out.text}}
	}
	if c.dropped > 0 {
		notice := Content{Text: fmt.Sprintf("[Truncated: the last %d items of the stream were not kept.]", c.dropped)}
		content = append([]Content{notice}, content...)
	}
	return contentOutput(content).withSecrets(secrets)
}
