package emit

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

var readers = map[shape.Kind]string{
	shape.Bool: "Bool", shape.Int: "Int", shape.Uint: "Uint", shape.String: "String", shape.Number: "Number", shape.Time: "Time",
	shape.Duration: "Duration", shape.Bytes: "Bytes", shape.Raw: "Raw", shape.Text: "Text", shape.JSON: "JSON", shape.URL: "URL",
}

// reader returns the function of package codec that reads a t.
func (fn *function) reader(t *shape.Type) string {
	if t.Kind == shape.Float {
		return fn.codec + ".Float" + strconv.Itoa(t.Bits)
	}
	return fn.codec + "." + readers[t.Kind]
}

// decodeLeaf reads a value that has no parts, and checks it.
func (fn *function) decodeLeaf(t *shape.Type, rules shape.Rules, p place) {
	fn.needsVersion2 = fn.needsVersion2 || t.Kind == shape.URL
	allowed := rules.Allowed(t)
	if needsSchema(t, rules) {
		fn.line("r.GiveUp()")
		allowed = nil
	}
	hasBounds := rules.Min != "" || rules.Max != ""
	hasRules := allowed != nil || hasBounds || rules.Format != "" || rules.Pattern != ""
	value := p.value
	switch {
	case t.Kind == shape.Any:
		fn.line("%s = %s.Any(r)", p.value, fn.codec)
	case rules.Quoted:
		fn.line("%s.Quoted(r, %s, %s)", fn.codec, p.address(), fn.reader(t))
	case t.Kind == shape.Text && t.Stated == nil && hasRules:
		// The rules apply to the text, not to the Go value that it becomes.
		value = "text"
		fn.line("text := %s(r, %s)", fn.reader(t), p.address())
	default:
		fn.line("%s(r, %s)", fn.reader(t), p.address())
	}

	switch {
	case t.Kind == shape.String, value == "text":
		fn.check("MinLength", value, rules.Min)
		fn.check("MaxLength", value, rules.Max)
		if rules.Format != "" {
			fn.check("Format", value, strconv.Quote(rules.Format))
		}
		fn.check("Match", value, fn.pattern(rules.Pattern))
	case t.Kind == shape.Int, t.Kind == shape.Uint, t.Kind == shape.Float:
		fn.check("Min", value, rules.Min)
		fn.check("Max", value, rules.Max)
	case t.Kind == shape.Duration:
		fn.check("Min", value, fn.nanoseconds(rules.Min))
		fn.check("Max", value, fn.nanoseconds(rules.Max))
	case t.Kind == shape.Bytes && hasBounds:
		fn.check("Size", "len("+value+")", cmp.Or(rules.Min, "0")+", "+cmp.Or(rules.Max, strconv.Itoa(math.MaxInt32)))
	}
	fn.checkEnum(t, allowed, value)
}

// needsSchema reports whether a rule is about the JSON text of a value rather than the Go
// value. Only the careful path can check such a rule.
func needsSchema(t *shape.Type, rules shape.Rules) bool {
	switch t.Kind {
	case shape.Bool, shape.Int, shape.Uint, shape.String:
		return rules.Quoted && rules.Allowed(t) != nil
	case shape.Text:
		return t.Stated != nil
	case shape.Number:
		return rules.Min != "" || rules.Max != "" || rules.Enum != nil
	}
	return rules.Enum != nil || rules.Above || rules.Below
}

// check calls one of codec's checks, unless it has no operand.
func (fn *function) check(name, value, operand string) {
	if operand != "" {
		fn.line("%s.%s(r, %s, %s)", fn.codec, name, value, operand)
	}
}

func (fn *function) checkEnum(t *shape.Type, allowed []*jsontree.Value, value string) {
	if allowed == nil {
		return
	}
	cases := make([]string, len(allowed))
	for i, v := range allowed {
		cases[i] = v.Text
		if t.Kind == shape.String || t.Kind == shape.Text {
			cases[i] = strconv.Quote(v.Text)
		}
	}
	fn.line("switch %s {\ncase %s:\ndefault:\nr.GiveUp()\n}", value, strings.Join(cases, ", "))
}

// constant returns a value of t as a Go constant, if t can have constants.
func (fn *function) constant(t *shape.Type, text string) (string, bool) {
	switch t.Kind {
	case shape.Bool, shape.Int, shape.Uint:
		return text, true
	case shape.Float:
		return text, text != "-0" // Go has no constant for negative zero
	case shape.String, shape.Number:
		return strconv.Quote(text), true
	case shape.Duration:
		d, err := time.ParseDuration(text)
		return fn.duration(d), err == nil
	}
	return "", false
}

func (fn *function) nanoseconds(bound string) string {
	if bound == "" {
		return ""
	}
	return fn.duration(time.Duration(jsontree.Rat(bound).Num().Int64()))
}

// pattern returns the variable that holds a regular expression.
func (fn *function) pattern(expr string) string {
	if expr != "" && fn.patterns[expr] == "" {
		name := fn.name("helvePattern")
		fn.patterns[expr] = name
		fn.pending = append(fn.pending, func(b *block) { b.line("\nvar %s = %s.NewPattern(%s)", name, fn.codec, literal(expr)) })
	}
	return fn.patterns[expr]
}
