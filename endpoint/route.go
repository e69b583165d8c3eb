package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/pathtemplate"
	"github.com/helve/helve/internal/secret"
	"github.com/helve/helve/internal/suggest"
)

// route is a request without a body, as a before or an undo states it.
type route struct {
	*binding
	method, path string
	// routePatterns are those of the route's own placeholders.
	routePatterns map[string]pathtemplate.Pattern
	// routeKeyRule is that of the operation which serves the route, or else the write's.
	routeKeyRule keyRule
}

func (b *binding) parseRoute(text string, siblings *routes) (*route, error) {
	parts := strings.Fields(text)
	if len(parts) != 2 {
		return nil, errors.New("expected a method and a path, as in GET /notes/{args.id} or DELETE /notes/{result.id}")
	}
	u := &route{binding: b, method: strings.ToUpper(parts[0])}
	u.path, u.routePatterns = pathtemplate.Parse(parts[1])
	if served := siblings.find(b, u.method, shapeOf(u.path)); served != nil {
		u.routeKeyRule = served.keyRule
	} else if u.method != http.MethodGet {
		u.routeKeyRule = b.keyRule
	}
	if err := checkRoute(u.method, u.path); err != nil {
		return nil, err
	}
	for _, path := range u.reads(change.FromArguments) {
		if name, _, _ := strings.Cut(path, "."); !b.has(name) && !b.has(path) {
			var names []string
			for _, a := range b.arguments {
				names = append(names, a.name)
			}
			return nil, fmt.Errorf("there is no argument %q%s", name, suggest.Hint(name, names))
		}
	}
	return u, nil
}

// reads returns the paths that the route's placeholders read from a source.
func (u *route) reads(source string) (paths []string) {
	for _, name := range placeholdersOf(u.path) {
		if path, found := strings.CutPrefix(name, source+"."); found {
			paths = append(paths, path)
		}
	}
	return paths
}

// isEmptyEdit reports whether the route, as an undo, would be an edit that sets nothing.
// Services answer that with a success, and the change would stand.
func (u *route) isEmptyEdit(siblings *routes) bool {
	if !isEdit(u.method) || strings.Contains(u.path, "?") {
		return false
	}
	isOwn := shapeOf(u.path) == shapeOf(u.op.Path)
	if u.method == http.MethodPatch {
		// In /notes/{args.id}/state/{before.state}, the path itself carries the value.
		return isOwn || isItem(u.path) && u.reads(change.FromBefore) == nil
	}
	if isOwn && u.op.Method == http.MethodDelete {
		// A PUT that takes no body, as for a star, is the opposite of its DELETE.
		put := siblings.find(u.binding, http.MethodPut, shapeOf(u.path))
		return put != nil && put.op.Body != nil
	}
	return isOwn
}

// check says, before the run, whether what was read lacks a value that the undo needs.
func (u *route) check(_, before *jsontree.Value) error {
	for _, path := range u.reads(change.FromBefore) {
		if _, err := u.segment("before."+path, change.Values{Before: before}); err != nil {
			return err
		}
	}
	return nil
}

// unscrubbedKey is the only key of a receipt whose undo needs a value with a secret in it.
// It holds the needed values by their placeholders, so the rest of the response is not stored.
const unscrubbedKey = "helve/unscrubbed"

// note keeps the result as the model got it, unless scrubbing has changed a needed value.
func (u *route) note(ctx context.Context, stored *receipt, reply reply, args *jsontree.Value) error {
	if unscrubbed, err := jsontree.Parse(reply.unscrubbed); err == nil {
		needed := u.neededFrom(unscrubbed)
		if needed.String() != u.neededFrom(stored.result).String() || stored.result.Get(unscrubbedKey) != nil {
			stored.result = jsontree.NewObject().Set(unscrubbedKey, needed)
		}
	}
	_, err := u.request(change.Values{Arguments: args, Result: stored.result, Before: change.StateFrom(ctx).Before})
	return err
}

// neededFrom returns the values that the undo reads from a result, by their placeholders.
func (u *route) neededFrom(result *jsontree.Value) *jsontree.Value {
	needed := jsontree.NewObject()
	for _, name := range placeholdersOf(u.path) {
		readsResult := !strings.HasPrefix(name, "args.") && !strings.HasPrefix(name, "before.")
		if value := inResult(result, name); value.IsScalar() && readsResult {
			needed.Set(name, value)
		}
	}
	return needed
}

// inResult finds the value of {id} or {result.id}. Some services wrap their answers in a
// field named "result", and a value in there comes first.
func inResult(result *jsontree.Value, name string) *jsontree.Value {
	return cmp.Or(change.LookUp(result, name), change.LookUp(result, strings.TrimPrefix(name, "result.")))
}

func (u *route) run(ctx context.Context, stored receipt, args *jsontree.Value) error {
	r, err := u.request(change.Values{Arguments: args, Result: stored.result, Before: change.StateFrom(ctx).Before})
	if err != nil {
		return err
	}
	return u.sendUndo(ctx, r, stored)
}

// request returns the route's request, still without the call's headers and cookies.
func (u *route) request(values change.Values) (*request, error) {
	r := &request{method: u.method, route: u.path, header: http.Header{}, keyRule: u.routeKeyRule}
	if unscrubbed := values.Result.Get(unscrubbedKey); unscrubbed != nil {
		values.Result = unscrubbed
		// The credential that was in such a value may have been replaced since.
		for _, m := range unscrubbed.Members {
			r.secrets = append(r.secrets, secret.InCredential(m.Value.Text)...)
		}
	}
	segments := map[string]string{}
	for _, name := range placeholdersOf(u.path) {
		segment, err := u.segment(name, values)
		if err != nil {
			return nil, err
		}
		segments[name] = segment
	}
	return r, r.locate(u.base, u.path, segments)
}

// segment returns the escaped value of a placeholder.
func (u *route) segment(name string, values change.Values) (string, error) {
	value, where := inResult(values.Result, name), "its result"
	pattern := u.routePatterns[name]
	source, path, _ := strings.Cut(name, ".")
	fromArguments := source == change.FromArguments && path != ""
	switch {
	case fromArguments:
		value, where, name = change.LookUp(values.Arguments, path), "its arguments", path
		if a, inPath := u.argumentAt(InPath, path); inPath && pattern == "" {
			pattern = u.patternOf(a)
		}
	case source == change.FromBefore && path != "":
		value, where, name = change.LookUp(values.Before, path), "what was read before it", path
	}
	who := "its undo"
	if u.method == http.MethodGet && values.Result == nil {
		who = "the read"
	}
	if !value.IsScalar() {
		return "", fmt.Errorf("%s needs %q, which is not in %s", who, name, where)
	}
	// What was read before is scrubbed, and so are receipts that were stored in format 1.
	if !fromArguments && strings.Contains(value.Text, secret.Masked) {
		return "", fmt.Errorf("%s needs %q, from which a secret was removed before it was stored", who, name)
	}
	segment, err := u.pathValue(argument{}, pattern, value)
	if err != nil {
		return "", fmt.Errorf("%s cannot use the %q in %s: %w", who, name, where, err)
	}
	return segment, nil
}
