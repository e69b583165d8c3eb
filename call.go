package helve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/helve/helve/internal/accepted"
)

// Call is a model's request to run a tool.
type Call struct {
	// ID is the model's name for the call. It is not unique across conversations.
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	// Arguments is the text that the model sent, which need not be valid JSON.
	Arguments json.RawMessage `json:"arguments,omitempty"`

	// Conversation groups calls, so that their writes can be undone together.
	// Only the host sets it.
	Conversation string `json:"-"`
	// IdempotencyKey makes a durable gate answer a repeated call with the first
	// one's outcome. Only the host sets it.
	IdempotencyKey string `json:"-"`
}

// UnmarshalJSON reads {"id","name","arguments":{…}} or OpenAI's
// {"id","type","function":{"name","arguments":"…"}}. In both, arguments that are
// a string are taken as the text inside it.
func (c *Call) UnmarshalJSON(data []byte) error {
	type function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	}
	var wire struct {
		function
		ID       string    `json:"id"`
		CallID   string    `json:"call_id"`
		Function *function `json:"function"`

		// Other APIs' names for the arguments.
		Input, Args, Parameters json.RawMessage
	}
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	f := cmp.Or(wire.Function, &wire.function)
	if f.Arguments == nil && len(wire.Input)+len(wire.Args)+len(wire.Parameters)+len(wire.Arguments) > 0 {
		return errors.New(`helve: a call's arguments go under the key "arguments", beside its "name"`)
	}
	c.ID = cmp.Or(wire.CallID, wire.ID)
	c.Name = f.Name
	c.Arguments = f.Arguments
	var text string
	if json.Unmarshal(f.Arguments, &text) == nil {
		c.Arguments = json.RawMessage(text)
	}
	return nil
}

// CallFrom gives a running tool its call, with the arguments as repaired and completed.
func CallFrom(ctx context.Context) (Call, bool) {
	s, ok := ctx.Value(scopeKey{}).(*scope)
	if !ok {
		return Call{}, false
	}
	req := s.request()
	call := req.Call()
	call.Arguments = req.Arguments()
	return call, true
}

// scope is the context of a running tool. The tool may keep it, so it shares
// nothing with the frame, which is used again.
type scope struct {
	context.Context
	facts
}

// request returns a request that answers questions about the call. It cannot be run.
func (s *scope) request() *Request { return &Request{facts: s.facts} }

type scopeKey struct{}

func (s *scope) Value(key any) any {
	switch key.(type) {
	case scopeKey:
		return s
	case accepted.Key:
		return s.request().accepted()
	case listenerKey:
		return nil // the events of a call that this tool makes are not its own
	}
	return s.Context.Value(key)
}
