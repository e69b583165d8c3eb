package load

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gotypes/shape"
)

// watch returns the paths of every //helve:watch, and has each of them checked.
func (r *reader) watch(list annotations, check func(path string, pos token.Pos)) (paths []string) {
	const form = "//helve:watch takes dotted paths, with spaces between them; write //helve:watch version head.sha"
	for _, a := range list.named("watch") {
		if len(a.tokens) == 0 {
			r.mistake(a.pos, form)
		}
		for _, t := range a.tokens {
			path := cmp.Or(t.Key, t.Value)
			isWord := t.Kind == directive.Flag && !strings.Contains(path, ",")
			switch {
			case path == "", !isWord && t.Kind != directive.Text:
				r.mistake(a.at(t), form)
			case slices.Contains(paths, path):
				r.mistake(a.at(t), "%s is watched twice; keep one", path)
			default:
				check(path, a.at(t))
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// checkWatched reports a path that leads nowhere in the JSON of what a before returns.
func (r *reader) checkWatched(s *subject, path string, pos token.Pos) {
	t := s.written
	if property(t.Deref(), path) != nil {
		return // a name that has dots in it
	}
	for step := range strings.SplitSeq(path, ".") {
		t = t.Deref()
		_, notIndex := strconv.ParseUint(step, 10, 31)
		switch field := property(t, step); {
		case slices.Contains([]shape.Kind{shape.Any, shape.Raw, shape.JSON, shape.Choice, shape.Invalid}, t.Kind), t.Stated != nil:
			return // its JSON is not known
		case field != nil:
			t = field.Type
		case t.Kind == shape.Map, isList(t) && notIndex == nil:
			t = t.Elem
		case len(t.Fields) > 0:
			var names []string
			for _, f := range t.Fields {
				names = append(names, f.Name)
			}
			r.mistake(pos, "%s cannot be watched, since the JSON of %s has no %q%s", path, t.Go, step, advice(step, names))
			return
		default:
			r.mistake(pos, "%s cannot be watched, since the JSON of %s has no %q; end the path before that, or have the before return a struct", path, t.Go, step)
			return
		}
	}
}

// property returns a struct's field by its JSON name, or nil.
func property(t *shape.Type, name string) *shape.Field {
	if i := slices.IndexFunc(t.Fields, func(f *shape.Field) bool { return f.Name == name }); i >= 0 {
		return t.Fields[i]
	}
	return nil
}
