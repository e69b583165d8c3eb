package shape

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// validations returns the rules in each tag that go-playground/validator reads.
func validations(f GoField) (lists [][]string) {
	for _, key := range []string{"binding", "validate"} {
		if tag := f.Tag.Get(key); tag != "" {
			lists = append(lists, strings.Split(tag, ","))
		}
	}
	return lists
}

func isValidated(f jsonField) bool { return validations(f.path[len(f.path)-1]) != nil }

// isMarkedRequired reports whether a field is marked as required, for Helve or for the validator.
func isMarkedRequired(path []GoField, c Constraints) bool {
	if c.has("required") || c.has("optional") || c.has("default") {
		return c.has("required")
	}
	at := path[len(path)-1]
	if strings.Contains(at.Tag.Get("form"), ",default=") { // gin fills it in before it validates
		return false
	}
	return slices.ContainsFunc(validations(at), func(rules []string) bool {
		i := slices.IndexFunc(rules, func(rule string) bool { return rule == "required" || rule == "dive" || rule == "omitempty" })
		return i >= 0 && rules[i] == "required"
	})
}

var (
	validatorFormats = map[string]string{
		"email": "email", "url": "uri", "http_url": "uri", "https_url": "uri", "uri": "uri-reference",
		"uuid": "uuid", "uuid3": "uuid", "uuid4": "uuid", "uuid5": "uuid", "uuid_rfc4122": "uuid", "uuid4_rfc4122": "uuid",
		"ipv4": "ipv4", "ipv6": "ipv6", "hostname": "hostname", "hostname_rfc1123": "hostname", "semver": "semver",
		"datetime=2006-01-02": "date", "datetime=2006-01-02T15:04:05Z07:00": "date-time",
	}
	validatorEscapes = strings.NewReplacer("0x2C", ",", "0x7C", "|")
	oneOfMember      = regexp.MustCompile(`'[^']*'|\S+`)
)

// validate adds the validator's rules that a schema can say and that r does not
// state already. The rest are left to the service, which enforces them all.
func (r *Rules) validate(t *Type, rules []string, pointer bool) {
	t = t.Deref()
	// For a type with its own unmarshaler, the validator checks the Go value and not the
	// JSON text.
	if !slices.Contains([]Kind{Int, Uint, Float, String, Duration, Bytes, Slice, Array, Map}, t.Kind) || t.Recursive {
		return
	}
	own := rules
	if i := slices.Index(rules, "dive"); i >= 0 {
		inner := rules[i+1:]
		if len(inner) > 0 && inner[0] == "keys" {
			inner = inner[slices.Index(inner, "endkeys")+1:]
		}
		own = rules[:i]
		if r.Items != nil {
			r.Items.validate(t.Elem, inner, t.Elem.Kind == Pointer)
		}
	}
	for _, rule := range own {
		key, text, _ := strings.Cut(rule, "=")
		switch {
		case strings.Contains(rule, "|"): // alternatives, which are left to the service
		case key == "oneof" && r.Enum == nil && !t.isContainer():
			r.Enum = r.members(t, text)
		case validatorFormats[rule] != "" && r.isText(t):
			r.Format = cmp.Or(r.Format, validatorFormats[rule])
		default:
			r.limit(t, key, text)
		}
	}
	// For a string that is not a pointer, required means not empty.
	if slices.Contains(own, "required") && !pointer && r.isText(t) && r.Min == "" && r.Format == "" && r.Allowed(t) == nil {
		r.Min = "1"
	}
}

func (r Rules) members(t *Type, text string) (members []*jsontree.Value) {
	for _, word := range oneOfMember.FindAllString(text, -1) {
		member, err := value(t, r, validatorEscapes.Replace(strings.Trim(word, "'")))
		if err == nil && !slices.ContainsFunc(members, func(v *jsontree.Value) bool { return v.Text == member.Text }) {
			members = append(members, member)
		}
	}
	return members
}

// limit applies a rule that bounds a value, a length or a count.
func (r *Rules) limit(t *Type, key, text string) {
	bound, err := r.bound(t, text)
	if err != nil {
		return
	}
	// An exclusive bound stays exclusive on a float. On a whole number it moves by one.
	open := t.Kind == Float && (key == "gt" || key == "lt")
	step := map[string]int64{"gt": 1, "lt": -1}[key]
	if step != 0 && !open {
		bound = new(big.Int).Add(jsontree.Rat(bound).Num(), big.NewInt(step)).String()
	}
	if r.Min == "" && slices.Contains([]string{"min", "gte", "gt", "len"}, key) {
		r.Min, r.Above = bound, open
	}
	if r.Max == "" && slices.Contains([]string{"max", "lte", "lt", "len"}, key) {
		r.Max, r.Below = bound, open
	}
}
