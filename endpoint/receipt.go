package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// undoer is one way to take a call back: a route, a restore, or the removal of what was made.
type undoer interface {
	// check says before the run why a call will have no undo.
	check(args, before *jsontree.Value) error
	// note adds to the receipt of a call that has succeeded, or says why it has no undo.
	note(ctx context.Context, stored *receipt, reply reply, args *jsontree.Value) error
	run(ctx context.Context, stored receipt, args *jsontree.Value) error
}

// receipt is what an undo needs of a call. Its JSON is part of the storage format.
type receipt struct {
	result *jsontree.Value
	// scope is nil in a receipt that is only a result.
	scope *jsontree.Value
	// made is set by a removal.
	made *jsontree.Value
}

// receiptKey is the only key of a receipt that holds more than a result.
const receiptKey = "helve/request"

func (b *binding) receipt(ctx context.Context, reply reply, args *jsontree.Value) (json.RawMessage, error) {
	result, err := jsontree.FromAny(reply.result)
	if err != nil {
		return nil, fmt.Errorf("its result could not be stored: %w", err)
	}
	stored := receipt{result: result}
	if stored.scope, err = b.scopeOf(args); err != nil {
		return nil, err
	}
	if err := b.undo.note(ctx, &stored, reply, args); err != nil {
		return nil, err
	}
	inner := jsontree.NewObject()
	for _, part := range []jsontree.Member{{Key: "scope", Value: stored.scope}, {Key: "made", Value: stored.made}} {
		if len(part.Value.Fields()) > 0 {
			inner.Members = append(inner.Members, part)
		}
	}
	if inner.Members == nil && stored.result.Get(receiptKey) == nil {
		return stored.result.Append(nil), nil
	}
	return jsontree.NewObject().Set(receiptKey, inner.Set("result", stored.result)).Append(nil), nil
}

// takeBack is the undo of an operation's tool.
func (b *binding) takeBack(ctx context.Context, own any, _ json.RawMessage) error {
	tree, err := jsontree.FromAny(own)
	if err != nil {
		return err
	}
	stored := receipt{result: tree}
	if inner := tree.Get(receiptKey); inner != nil {
		stored = receipt{result: inner.Get("result"), scope: inner.Get("scope"), made: inner.Get("made")}
	}
	args := accepted.From(ctx).Tree
	if stored.scope == nil {
		if stored.scope, err = b.scopeOf(args); err != nil {
			return err
		}
	}
	return b.undo.run(ctx, stored, args)
}

// isScope reports whether an argument can say where a call acts, as in which tenant.
// A precondition such as If-Match holds for one request only.
func (a argument) isScope() bool {
	return a.in == InCookie || a.in == InHeader && !strings.HasPrefix(strings.ToLower(a.key), "if-")
}

// scopeOf returns a call's headers and cookies as they are sent, by location and name.
func (b *binding) scopeOf(args *jsontree.Value) (*jsontree.Value, error) {
	r := &request{header: http.Header{}}
	scope := jsontree.NewObject()
	for _, a := range b.arguments {
		value := args.Get(a.name)
		if !a.isScope() || value == nil || value.Is(jsontree.Null) {
			continue
		}
		if err := b.place(r, a, value); err != nil {
			return nil, err
		}
		if a.in == InHeader {
			scope.Set("header "+http.CanonicalHeaderKey(a.key), jsontree.NewString(r.header.Get(a.key)))
		}
	}
	for _, cookie := range r.cookies {
		scope.Set("cookie "+cookie.key, jsontree.NewString(cookie.value))
	}
	return scope.Sorted(), nil
}

// applyScope gives a request the headers and cookies that scopeOf returned, in place of its own.
func (s *Service) applyScope(r *request, scope *jsontree.Value) error {
	r.cookies = nil
	for _, m := range scope.Fields() {
		where, name, _ := strings.Cut(m.Key, " ")
		in := Location(where)
		isSame := in == InHeader && s.Header.Get(name) == m.Value.Text
		if s.supplies(in, name) && !isSame {
			return change.Checked("the call chose its own %s, which the service's settings now replace, so nothing was sent", m.Key)
		}
		if in == InHeader {
			r.header.Set(name, m.Value.Text)
		} else {
			r.cookies = append(r.cookies, pair{name, m.Value.Text})
		}
	}
	return nil
}

// checkScope refuses an undo that rests on reads, if those would not go where the call went.
func (b *binding) checkScope(stored receipt, args *jsontree.Value) error {
	scope, err := b.scopeOf(args)
	if err == nil && !change.Equal(scope, stored.scope) {
		return change.Checked("the tool no longer sends the headers or cookies that said where the call acted, so nothing was sent")
	}
	return err
}

// sendUndo sends an undo's request to where the call acted.
func (b *binding) sendUndo(ctx context.Context, r *request, stored receipt) error {
	if err := b.service.applyScope(r, stored.scope); err != nil {
		return err
	}
	if key := accepted.From(ctx).IdempotencyKey; key != "" {
		r.idempotencyKey = key + "-undo"
	}
	_, err := b.service.send(ctx, r)
	// A 404 is a failure, since it is also what a wrong route or a wrong id gets.
	if errors.As(err, new(goneError)) && r.method == http.MethodDelete {
		return nil
	}
	return err
}
