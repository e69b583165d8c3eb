package shape

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/suggest"
)

// constrain gives a field the rules and default that its constraints describe.
func (b *Builder) constrain(f *Field, c Constraints) (err error) {
	switch {
	case c.has("required") && (c.has("optional") || c.has("default")):
		return errors.New("required contradicts optional and default; keep one")
	case c.has("secret") && c.has("default"):
		return errors.New("a secret cannot have a default, since models see defaults; set it in the function instead")
	}
	f.Rules, err = b.rules(f.Type.Deref(), c, f.Rules.Quoted)
	if err != nil || !c.has("default") {
		return err
	}
	if f.Default, err = value(f.Type.Deref(), f.Rules, c["default"]); err != nil {
		return fmt.Errorf("default: %w", err)
	}
	b.unverified = append(b.unverified, f)
	return nil
}

// rules applies min and max to t itself, and the rest to the values inside it.
func (b *Builder) rules(t *Type, c Constraints, quoted bool) (Rules, error) {
	r := Rules{Quoted: quoted}
	inner := c.only("enum", "format", "pattern", "type")
	var err error
	switch {
	case t.Kind == Invalid:
		return r, nil
	case t.Recursive && t.Kind != Struct:
		if len(inner) > 0 || len(c.only("min", "max", "item_min", "item_max")) > 0 {
			err = fmt.Errorf("%s contains itself, so it takes no constraints; put it in a struct", t.Go)
		}
		return r, err
	case t.isContainer():
		for key, bound := range c.only("item_min", "item_max") {
			inner[strings.TrimPrefix(key, "item_")] = bound
		}
		r.Items = new(Rules)
		*r.Items, err = b.rules(t.Elem.Deref(), inner, false)
	case c.has("item_min") || c.has("item_max"):
		err = fmt.Errorf("item_min and item_max are for slices, arrays and maps; use min and max on %s", t.Go)
	default:
		err = b.leafRules(t, &r, c)
	}
	if err != nil {
		return r, err
	}
	return r, r.setBounds(t, c)
}

var jsonTypes = []string{"string", "integer", "number", "boolean", "array", "object", "any"}

func (b *Builder) leafRules(t *Type, r *Rules, c Constraints) error {
	name, isNullable := strings.CutSuffix(c["type"], "|null")
	switch {
	case !c.has("type"):
		if t.Kind == JSON && t.Stated == nil && b.direction != Stored {
			return unknownSchema(t.Go)
		}
	case !slices.Contains(jsonTypes, name):
		return fmt.Errorf("type=%s is not a JSON type; use one of %s", name, strings.Join(jsonTypes, ", "))
	case t.Kind == JSON:
		r.Stated = jsontree.NewObject()
		if name != "any" {
			r.Stated.Set("type", jsontree.NewString(name))
			r.Nullable = isNullable || t.Nullable || holdsNull(t.Go)
		}
	case !t.Go.Has(MarshalJSON) && !t.Go.Has(UnmarshalJSON):
		return fmt.Errorf("type= is for types with their own JSON marshaler; remove it from %s", t.Go)
	}

	r.Format = c["format"]
	r.Pattern = c["pattern"]
	if (c.has("format") || c.has("pattern")) && !r.isText(t) {
		return fmt.Errorf("format and pattern are for strings, not %s; remove them", t.Go)
	}
	if c.has("format") && jsonschema.FormatExample(r.Format) == "" {
		if hint := suggest.Hint(r.Format, jsonschema.FormatNames()); hint != "" {
			return fmt.Errorf("unknown format %q%s", r.Format, hint)
		}
		return fmt.Errorf("unknown format %q; use a pattern, or one of %s", r.Format, strings.Join(jsonschema.FormatNames(), ", "))
	}
	if _, err := regexp.Compile(r.Pattern); err != nil {
		return fmt.Errorf("pattern: %w", err)
	}
	r.AnyValue = c["enum"] == "*"
	if c.has("enum") && !r.AnyValue {
		if t.Kind == Struct || t.Kind == Message || t.Kind == Choice || t.Kind == Raw || t.Kind == Any {
			return fmt.Errorf("enum is for strings, numbers and booleans, not %s; remove it", t.Go)
		}
		for _, text := range splitList(c["enum"]) {
			member, err := value(t, *r, text)
			if err != nil {
				return fmt.Errorf("enum: %w", err)
			}
			if !slices.ContainsFunc(r.Enum, func(v *jsontree.Value) bool { return v.Text == member.Text }) {
				r.Enum = append(r.Enum, member)
			}
		}
		if r.Enum == nil {
			return errors.New("enum needs values, as in enum=a|b")
		}
	}
	return nil
}

func unknownSchema(g GoType) error {
	fix := "give it a method `HelveSchema() string`"
	if _, hasSource := g.(Declared); hasSource {
		fix = fmt.Sprintf(`state it once for the package, as in //helve:type %s {"type":"string"}, with {} for any JSON`, g)
	}
	return fmt.Errorf("%s has its own JSON marshaler, so its schema is unknown; %s, or state it where it is used, as in `helve:\"type=string\"`", g, fix)
}

// stated returns the schema of a type that has its own marshaler, or nil.
func (r Rules) stated(t *Type) *jsontree.Value {
	if r.Stated != nil {
		return r.Stated
	}
	return t.Stated
}

// isText reports whether t is free text, which has a length and may have a pattern.
func (r Rules) isText(t *Type) bool {
	return t.Kind == String && !r.Quoted || t.Kind == Text || r.stated(t).Get("type").Str() == "string"
}

func (r *Rules) setBounds(t *Type, c Constraints) (err error) {
	if c.has("min") {
		if r.Min, err = r.bound(t, c["min"]); err != nil {
			return fmt.Errorf("min: %w", err)
		}
	}
	if c.has("max") {
		if r.Max, err = r.bound(t, c["max"]); err != nil {
			return fmt.Errorf("max: %w", err)
		}
	}
	if r.Min != "" && r.Max != "" && jsontree.Rat(r.Min).Cmp(jsontree.Rat(r.Max)) > 0 {
		return fmt.Errorf("min=%s is above max=%s, so nothing fits; swap them", c["min"], c["max"])
	}
	return nil
}

func (r Rules) bound(t *Type, text string) (string, error) {
	stated := r.stated(t).Get("type").Str()
	switch {
	case t.Kind == Duration:
		d, err := time.ParseDuration(text)
		return strconv.FormatInt(int64(d), 10), err
	case t.Kind == Int, t.Kind == Uint, t.Kind == Float, t.Kind == Number && !r.Quoted, stated == "integer", stated == "number":
		return number(t, text)
	case r.isText(t), t.Kind == Bytes, t.Kind == Slice, t.Kind == Map, stated == "array", stated == "object":
		n, err := strconv.ParseUint(text, 10, 28)
		if err != nil {
			return "", fmt.Errorf("%q is not a length; use a whole number from 0 to %d", text, 1<<28-1)
		}
		return strconv.FormatUint(n, 10), nil
	}
	return "", fmt.Errorf("%s has no value, length or count to limit; remove it", t.Go)
}
