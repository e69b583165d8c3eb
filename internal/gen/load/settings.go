package load

import (
	"errors"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// settings is what the tool and meta directives of one declaration say.
type settings struct {
	def        helve.Definition
	pos        token.Pos
	prefix     string // of the names that are not given
	convert    string
	convertPos token.Pos
}

var (
	toolOptions = []string{"name", "prefix", "title", "description", "category", "type", "priority", "tags", "risk", "timeout", "convert"}
	toolFlags   = map[string]func(*helve.Definition) *bool{
		"return_direct": func(d *helve.Definition) *bool { return &d.ReturnDirect },
		"idempotent":    func(d *helve.Definition) *bool { return &d.Idempotent },
		"deferred":      func(d *helve.Definition) *bool { return &d.Deferred },
		"background":    func(d *helve.Definition) *bool { return &d.Background },
		"experimental":  func(d *helve.Definition) *bool { return &d.Experimental },
	}
)

// settings reads directives on top of those that a method inherits from its type.
func (r *reader) settings(list annotations, inherited settings, onType bool) settings {
	s := inherited
	s.def.Metadata = helve.Metadata{}
	maps.Copy(s.def.Metadata, inherited.def.Metadata)
	seen := map[string]bool{}
	apply := func(a annotation, set func(directive.Token) error) {
		for _, t := range a.tokens {
			err := set(t)
			if err == nil && seen[t.Key] {
				err = fmt.Errorf("%s is given twice; keep one", t.Key)
			}
			seen[t.Key] = true
			if err != nil {
				r.mistake(a.at(t), "%v", err)
			}
		}
	}
	// A long directive may go on in a second one.
	for _, a := range list.named("tool") {
		s.pos = a.pos
		apply(a, func(t directive.Token) error {
			if onType && (t.Key == "name" || t.Key == "title" || t.Key == "description") {
				return fmt.Errorf("%s cannot be shared by a type's methods; set it on each", t.Key)
			}
			return s.setOption(t, a.at(t))
		})
	}
	for _, a := range list.named("meta") {
		apply(a, s.setMetadata)
	}
	return s
}

func (s *settings) setOption(t directive.Token, pos token.Pos) (err error) {
	value := t.Plain()
	switch flag := toolFlags[t.Key]; {
	case t.Kind == directive.Text:
		return errors.New("this string has no key; write description=\"…\", or put it in the doc comment")
	case flag != nil && t.Kind != directive.Flag && value != "true" && value != "false":
		return fmt.Errorf("%s is a flag; write it alone, or as %[1]s=false to override a type's", t.Key)
	case flag != nil:
		*flag(&s.def) = value != "false"
		return nil
	case !slices.Contains(toolOptions, t.Key):
		return fmt.Errorf("unknown option %q%s", t.Key, advice(t.Key, append(slices.Clone(toolOptions), slices.Sorted(maps.Keys(toolFlags))...)))
	case t.Kind == directive.Flag:
		return fmt.Errorf("%s needs a value; write %[1]s=… with no spaces", t.Key)
	}
	switch t.Key {
	case "name":
		s.def.Name = value
		return naming.Check(value)
	case "prefix":
		s.prefix = value
		return naming.Check(value + "a")
	case "title":
		s.def.Title = value
	case "description":
		s.def.Description = strings.TrimSpace(value)
	case "risk":
		return s.def.Risk.UnmarshalText([]byte(value))
	case "timeout":
		s.def.Timeout, err = time.ParseDuration(value)
		if err != nil || s.def.Timeout <= 0 {
			return fmt.Errorf("timeout=%s is not a length of time; write one such as 30s or 2m", value)
		}
	case "convert":
		s.convert = value
		s.convertPos = pos
	default:
		return s.setMetadata(t)
	}
	return nil
}

func (s *settings) setMetadata(t directive.Token) error {
	value := jsontree.NewString(t.Value)
	switch {
	case t.Kind == directive.Flag, t.Kind == directive.Text:
		return errors.New(`metadata needs a key and a value; write key=word, key="some text" or key:=JSON`)
	case t.Kind == directive.JSON:
		value = jsontree.MustParse(t.Value)
	case t.Key == "priority" && jsontree.IsNumber(t.Value):
		value = jsontree.NewNumber(t.Value)
	case t.Key == "tags":
		value = jsontree.NewArray()
		for tag := range strings.SplitSeq(t.Value, ",") {
			tag = strings.TrimSpace(tag)
			if tag != "" {
				value.Items = append(value.Items, jsontree.NewString(tag))
			}
		}
	}
	var checked helve.Metadata
	err := checked.UnmarshalJSON(jsontree.NewObject().Set(t.Key, value).Append(nil))
	maps.Copy(s.def.Metadata, checked)
	return err
}
