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
	"github.com/helve/helve/internal/secret"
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

// unscrubbedKey is the only key of a receipt whose undo needs a value with a secret in it.
// It holds the needed values by their placeholders, so the rest of the response is not stored.
const unscrubbedKey = "helve/unscrubbed"

// receipt returns what the undo needs of a call's result, if that and the arguments hold it.
// That is the result as the model got it, unless scrubbing has changed a needed value.
func (u *undo) receipt(reply reply, args *jsontree.Value) (json.RawMessage, error) {
	receipt, err := jsontree.FromAny(reply.result)
	if err != nil {
		return nil, fmt.Errorf("its result could not be stored: %w", err)
	}
	if unscrubbed, err := jsontree.Parse(reply.unscrubbed); err == nil {
		needed := u.neededFrom(unscrubbed)
		if needed.String() != u.neededFrom(receipt).String() || receipt.Get(unscrubbedKey) != nil {
			receipt = jsontree.NewObject().Set(unscrubbedKey, needed)
		}
	}
	if _, err := u.request(receipt, args); err != nil {
		return nil, err
	}
	return receipt.Append(nil), nil
}

// neededFrom returns the values that the undo reads from a result, by their placeholders.
func (u *undo) neededFrom(result *jsontree.Value) *jsontree.Value {
	needed := jsontree.NewObject()
	for _, match := range placeholder.FindAllStringSubmatch(u.path, -1) {
		name := match[1]
		if value := lookUp(result, name); value.IsScalar() && !strings.HasPrefix(name, "args.") {
			needed.Set(name, value)
		}
	}
	return needed
}

// lookUp finds a placeholder's value: under that very key, or else along its dots.
func lookUp(source *jsontree.Value, name string) *jsontree.Value {
	return cmp.Or(source.Get(name), source.At(strings.Split(name, ".")...))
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
	if unscrubbed := result.Get(unscrubbedKey); unscrubbed != nil {
		result = unscrubbed
		// The credential that was in such a value may have been replaced since.
		for _, m := range unscrubbed.Members {
			r.secrets = append(r.secrets, secretsIn(m.Value.Text)...)
		}
	}
	values := map[string]string{}
	for _, match := range placeholder.FindAllStringSubmatch(u.path, -1) {
		source, where := result, "result"
		name, fromArguments := strings.CutPrefix(match[1], "args.")
		if fromArguments {
			source, where = args, "arguments"
		}
		value := lookUp(source, name)
		if !value.IsScalar() {
			return nil, fmt.Errorf("its undo needs %q, which is not in its %s", name, where)
		}
		// Receipts that were stored in format 1 were made after scrubbing.
		if !fromArguments && strings.Contains(value.Text, secret.Masked) {
			return nil, fmt.Errorf("its undo needs %q, from which a secret was removed before it was stored", name)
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
