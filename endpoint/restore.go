package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// restore takes an edit back by the same request, with the old values.
type restore struct {
	*binding
	isInferred bool
	compiled   func() (*arguments.Schema, error)
}

func newRestore(b *binding) *restore {
	compile := func() (*arguments.Schema, error) {
		return arguments.Compile(jsontree.MustParse(string(b.inputSchema())))
	}
	return &restore{binding: b, compiled: sync.OnceValues(compile)}
}

// whyNever says why the descriptions of the edit and of its read allow no restore, or returns "".
func (u *restore) whyNever(get *binding) string {
	if u.op.Body == nil || u.body == rawBody {
		return "it sends no fields"
	}
	shown := get.resultSchema().Get("properties")
	if !u.flat {
		if len(shown.Fields()) > 0 || !isObject(u.schema.At("properties", u.arguments[len(u.arguments)-1].name)) {
			return "the fields of its body are not described"
		}
		return ""
	}
	reason := "it sends no fields"
	someFit := false
	for _, a := range u.arguments {
		if a.in == InQuery && a.required {
			return "it needs " + a.name + " in its query, which cannot be put back"
		}
		if a.in != InBody {
			continue
		}
		why := u.whyNeverField(a, shown)
		// A PUT replaces even the fields that it does not send.
		if why != "" && (a.required || u.op.Method == http.MethodPut) {
			return why
		}
		someFit = someFit || why == ""
		reason = why
	}
	if someFit {
		return ""
	}
	return reason
}

func (u *restore) whyNeverField(a argument, shown *jsontree.Value) string {
	schema := u.schema.At("properties", a.name)
	takes := typeNames(schema)
	shows := typeNames(shown.Get(a.key))
	switch {
	case secret.IsField(a.key) || schema.Get("writeOnly").IsTrue():
		return a.key + " is a secret"
	case versionField.MatchString(a.key):
		return a.key + " may name a version, which cannot be put back"
	case a.key == "name" && a.required && isItem(u.op.Path) && byName.MatchString(idName(u.binding)):
		return "it renames its subject, so the undo would not find it"
	case len(schema.Get("enum").List()) == 1:
		return a.key + " can be set to only one value"
	case len(shown.Fields()) > 0 && shown.Get(a.key) == nil:
		return "the read does not show " + a.key
	case takes != nil && shows != nil && !slices.ContainsFunc(takes, func(t string) bool { return slices.Contains(shows, t) }):
		return "the read shows " + a.key + " in another form than the write takes"
	}
	return ""
}

// typeNames returns a schema's types other than null. An integer counts as a number.
func typeNames(schema *jsontree.Value) (names []string) {
	for _, name := range schema.Get("type").Strings() {
		if name != "null" {
			names = append(names, strings.Replace(name, "integer", "number", 1))
		}
	}
	return names
}

func (u *restore) check(args, before *jsontree.Value) error {
	for _, a := range u.arguments {
		if value := args.Get(a.name); a.in == InQuery && value != nil && !value.Is(jsontree.Null) {
			return fmt.Errorf("it sends %s in its query, which cannot be put back", a.name)
		}
	}
	sent := u.fields(args, before)
	if sent == nil {
		return errors.New("it sends no field that could be put back")
	}
	// Some services drop a secret, such as a webhook's, from any edit that does not repeat it.
	described, _ := u.bodyFields(args)
	for _, f := range described {
		old := before.At(f.Path...)
		isSet := old.Str() != "" || old.Is(jsontree.Object)
		if u.isInferred && isSet && holdsSecret(f.Path[0], old) {
			return fmt.Errorf("%s is or holds a secret, which an edit may remove and which is not put back", f.Path[0])
		}
	}
	var changed []string
	for _, f := range sent {
		key := f.Path[0]
		old := before.Get(key)
		switch {
		case old == nil:
			return fmt.Errorf("%s is not in what was read, so its earlier value is not known", key)
		case holdsSecret(key, old):
			return fmt.Errorf("%s is or holds a secret, which is not put back", key)
		case u.isInferred && versionField.MatchString(key):
			return fmt.Errorf("%s may name a version, which cannot be put back", key)
		case change.Equal(old, args.At(f.Argument...)):
			continue
		case u.isAddress(key, old, args):
			return fmt.Errorf("changing %s may change its address, where the undo would not find it", key)
		}
		changed = append(changed, key)
	}
	_, err := u.restoring(args, before, before, changed)
	return err
}

// byName matches a placeholder whose value is made from the subject's name or title.
var byName = regexp.MustCompile(`(?i)slug|^(page|branch)_?(name)?$`)

// isAddress reports whether a field is what the path calls the subject by.
func (u *restore) isAddress(key string, old, args *jsontree.Value) bool {
	names := placeholdersOf(u.op.Path)
	if names == nil {
		return false
	}
	last := names[len(names)-1]
	isName := slices.Contains([]string{"name", "slug", "key", "id", "login", "username", "path", last}, key)
	if isItem(u.op.Path) && byName.MatchString(last) && (isName || key == "title") {
		return true
	}
	isText := old.Is(jsontree.String) && !jsontree.IsNumber(old.Text)
	return (isName || isText) && old.IsScalar() && args.Get(last).IsScalar() && strings.EqualFold(old.Text, args.Get(last).Text)
}

// holdsSecret reports whether a field is named like a secret, or has one inside. Services
// often show such a value as asterisks.
func holdsSecret(key string, value *jsontree.Value) bool {
	found := secret.IsField(key) && !value.Is(jsontree.Bool)
	value.Walk(func(v *jsontree.Value) {
		found = found || len(v.Str()) >= 4 && strings.Trim(v.Str(), "*•") == ""
		for _, m := range v.Members {
			found = found || secret.IsField(m.Key) && m.Value.Is(jsontree.String)
		}
	})
	return found
}

// restoring returns the arguments that put the changed fields back. Other fields that the
// request needs keep their values of now, so that a later edit of them is spared.
func (u *restore) restoring(args, before, now *jsontree.Value, changed []string) (*jsontree.Value, error) {
	schema, err := u.compiled()
	if err != nil {
		return nil, err
	}
	restored := jsontree.NewObject()
	for _, a := range u.arguments {
		if value := args.Get(a.name); value != nil && (a.in == InPath || a.isScope()) {
			restored.Set(a.name, value)
		}
	}
	fields, required := u.bodyFields(args)
	for _, f := range fields {
		key := f.Path[0]
		value := now.Get(key)
		isNeeded := slices.Contains(required, key)
		switch {
		case slices.Contains(changed, key):
			value = before.Get(key)
			isNeeded = true
		case !isNeeded && u.op.Method != http.MethodPut:
			continue
		}
		err := u.checkValue(schema, args, f, value)
		switch {
		case err == nil:
			setAt(restored, f.Argument, value)
		case isNeeded || !change.Equal(value, nil):
			return nil, err
		}
	}
	return restored, nil
}

// checkValue says why a value that was read cannot be sent in a field.
func (u *restore) checkValue(schema *arguments.Schema, args *jsontree.Value, f change.Field, value *jsontree.Value) error {
	key := f.Path[0]
	if value == nil {
		return fmt.Errorf("%s is not in what was read, so its earlier value is not known", key)
	}
	alone := setAt(jsontree.NewObject(), f.Argument, value)
	fits := len(schema.Check(setAt(args.Clone(), f.Argument, value))) <= len(schema.Check(args))
	switch {
	case holdsSecret(key, value) || len(schema.Secrets(alone)) > 0:
		return fmt.Errorf("%s is or holds a secret, which is not put back", key)
	case !change.IsIntact(value):
		return fmt.Errorf("%s had a secret removed, or was not text, when it was read", key)
	case value.Is(jsontree.Null) && (!fits || u.body != jsonBody):
		return fmt.Errorf("%s had no value, and this request cannot clear it", key)
	case !fits:
		return fmt.Errorf("%s is read in a form that this request does not take", key)
	}
	return nil
}

// setAt sets an argument, or a member of one, and returns the arguments.
func setAt(args *jsontree.Value, path []string, value *jsontree.Value) *jsontree.Value {
	if len(path) > 1 {
		value = setAt(cmp.Or(args.Get(path[0]), jsontree.NewObject()), path[1:], value)
	}
	return args.Set(path[0], value)
}

// restored returns the paths of the fields that the restore can put back.
func (u *restore) restored(args, _ *jsontree.Value) (paths [][]string) {
	for _, f := range u.reachedFields(args, nil) {
		paths = append(paths, f.Path)
	}
	return paths
}

// checkChanged says why the fields that a call turned out to change cannot be put back.
func (u *restore) checkChanged(args, before *jsontree.Value, changed [][]string) error {
	_, err := u.restoring(args, before, before, keysOf(changed))
	return err
}

func keysOf(paths [][]string) (keys []string) {
	for _, path := range paths {
		keys = append(keys, path[0])
	}
	return keys
}

// note refuses a PUT that may have reset fields which are not described. It also refuses an
// edit whose answer shows a secret that reads leave empty, since that is how a new one is issued.
func (u *restore) note(ctx context.Context, stored *receipt, _ reply, args *jsontree.Value) error {
	state := change.StateFrom(ctx)
	for _, m := range stored.result.Fields() {
		isRenewed := secret.IsField(m.Key) && m.Value.Str() != "" && state.Before.Get(m.Key).Str() == ""
		if u.isInferred && isRenewed && state.Before.Get(m.Key) != nil {
			return fmt.Errorf("it issued a new %s, and the earlier one cannot be put back", m.Key)
		}
	}
	if u.op.Method != http.MethodPut || u.flat {
		return nil
	}
	body := args.Get(u.arguments[len(u.arguments)-1].name)
	for _, m := range state.Before.Fields() {
		if body.Get(m.Key) == nil {
			return fmt.Errorf("it did not send %s, which it may have reset", m.Key)
		}
	}
	return nil
}

func (u *restore) run(ctx context.Context, stored receipt, args *jsontree.Value) error {
	if err := u.checkScope(stored, args); err != nil {
		return err
	}
	state := change.StateFrom(ctx)
	// A receipt that was made for another undo has not passed this check.
	if err := u.check(args, state.Before); err != nil {
		return change.Checked("nothing was sent: %w", err)
	}
	if state.Changed == nil {
		return nil // the call changed nothing
	}
	if state.Now == nil { // the undo was forced past a read that failed
		return fmt.Errorf("what it acts on could not be read, so %w", change.ErrNotSent)
	}
	restored, err := u.restoring(args, state.Before, state.Now, keysOf(state.Changed))
	if err != nil {
		return change.Checked("nothing was sent: %w", err)
	}
	r, err := u.request(restored)
	if err != nil {
		return err
	}
	return u.sendUndo(ctx, r, stored)
}
