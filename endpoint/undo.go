package endpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/suggest"
)

// undo is the request that takes a call back.
type undo struct {
	*binding
	method, path string
}

func (b *binding) parseUndo(route string) (*undo, error) {
	parts := strings.Fields(route)
	if len(parts) != 2 {
		return nil, errors.New("expected a method and a path, as in DELETE /followups/{id}")
	}
	u := &undo{b, strings.ToUpper(parts[0]), parts[1]}
	if err := checkRoute(u.method, u.path); err != nil {
		return nil, err
	}
	for _, match := range placeholder.FindAllStringSubmatch(u.path, -1) {
		rest, fromArguments := strings.CutPrefix(match[1], "args.")
		if name, _, _ := strings.Cut(rest, "."); fromArguments && !b.has(name) && !b.has(rest) {
			var names []string
			for _, a := range b.arguments {
				names = append(names, a.name)
			}
			return nil, fmt.Errorf("there is no argument %q%s", name, suggest.Hint(name, names))
		}
	}
	return u, nil
}

// receipt returns a call's result as JSON, if it and the arguments hold what the undo needs.
func (u *undo) receipt(result any, args *jsontree.Value) (json.RawMessage, error) {
	tree, err := jsontree.FromAny(result)
	if err != nil {
		return nil, fmt.Errorf("its result could not be stored: %w", err)
	}
	if _, err := u.request(tree, args); err != nil {
		return nil, err
	}
	return tree.Append(nil), nil
}

func (u *undo) run(ctx context.Context, result any, _ json.RawMessage) error {
	tree, err := jsontree.FromAny(result)
	if err != nil {
		return err
	}
	call := accepted.From(ctx)
	r, err := u.request(tree, call.Tree)
	if err != nil {
		return err
	}
	if call.IdempotencyKey != "" {
		r.idempotencyKey = call.IdempotencyKey + "-undo"
	}
	// A 404 is a failure, since it is also what a wrong route or a wrong id gets.
	if _, err = u.service.send(ctx, r); errors.As(err, new(goneError)) && u.method == http.MethodDelete {
		return nil
	}
	return err
}

func (u *undo) request(result, args *jsontree.Value) (*request, error) {
	r := &request{method: u.method, route: u.path, header: http.Header{}}
	values := map[string]string{}
	for _, match := range placeholder.FindAllStringSubmatch(u.path, -1) {
		source, where := result, "result"
		name, fromArguments := strings.CutPrefix(match[1], "args.")
		if fromArguments {
			source, where = args, "arguments"
		}
		value := cmp.Or(source.Get(name), source.At(strings.Split(name, ".")...))
		if !value.IsScalar() {
			return nil, fmt.Errorf("its undo needs %q, which is not in its %s", name, where)
		}
		values[match[1]] = escape(value.Text)
		if err := u.checkSegment(value, values[match[1]]); err != nil {
			return nil, fmt.Errorf("its undo cannot use the %q in its %s: %w", name, where, err)
		}
	}
	// Headers and cookies say where the call acted, as in which tenant.
	for _, a := range u.arguments {
		if value := args.Get(a.name); value.IsScalar() && (a.in == InCookie || a.in == InHeader && !strings.HasPrefix(strings.ToLower(a.key), "if-")) {
			if err := u.place(r, a, value); err != nil {
				return nil, err
			}
		}
	}
	return r, r.locate(u.base, u.path, values)
}
