package sources

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// restore repeats a call with the earlier value in each of its arguments.
type restore struct {
	// address has the dotted paths of the arguments that say what the call acts on. They stay as they are.
	address []string
	// fixed names the arguments that the tool takes with one value only.
	fixed []string
}

func (r restore) check(arguments, before *jsontree.Value) error {
	_, err := r.arguments(change.Values{Arguments: arguments, Before: before})
	return err
}

// arguments returns those of the undo. It fails unless every argument can be put back.
func (r restore) arguments(values change.Values) (*jsontree.Value, error) {
	fields := change.FieldsByName(values.Arguments, values.Before)
	return r.earlier(values.Arguments, nil, fields, values.Before)
}

// earlier returns what the undo sends in place of the argument at a path.
func (r restore) earlier(sent *jsontree.Value, path []string, fields []change.Field, before *jsontree.Value) (*jsontree.Value, error) {
	name := strings.Join(path, ".")
	if path != nil && slices.Contains(r.address, name) {
		return sent, nil
	}
	if len(path) == 1 && slices.Contains(r.fixed, name) {
		return sent, checkFixed(name, sent, before)
	}
	if i := slices.IndexFunc(fields, func(f change.Field) bool { return slices.Equal(f.Argument, path) }); i >= 0 {
		old := before.At(fields[i].Path...)
		if old != nil && change.IsIntact(old) {
			return old, nil
		}
		return nil, fmt.Errorf("the earlier value of %s was not read whole, so it cannot be put back", name)
	}
	if !sent.Is(jsontree.Object) {
		return nil, fmt.Errorf("%s is not in what was read before it, so it cannot be put back", name)
	}
	restored := jsontree.NewObject()
	for _, m := range sent.Members {
		old, err := r.earlier(m.Value, append(slices.Clone(path), m.Key), fields, before)
		if err != nil {
			return nil, err
		}
		restored.Set(m.Key, old)
	}
	return restored, nil
}

// checkFixed fails if a fixed argument changes the subject, since the undo sends it again.
// One that is no field of the subject, such as a switch for notifications, changes nothing there.
func checkFixed(name string, sent, before *jsontree.Value) error {
	for _, field := range change.FieldsByName(jsontree.NewObject().Set(name, sent), before) {
		old := before.At(field.Path...)
		if old == nil || old.Sorted().String() != sent.At(field.Argument[1:]...).Sorted().String() {
			return fmt.Errorf("%s is fixed, so its earlier value cannot be put back", name)
		}
	}
	return nil
}
