package arguments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Problem is one reason why arguments were refused.
type Problem struct {
	Path    string `json:"path"` // a JSON Pointer; "" is the whole text
	Message string `json:"message"`
}

// Repair is one thing that was repaired in a call's arguments. It never holds
// a value.
type Repair struct {
	Path    string `json:"path"` // a JSON Pointer; "" is the whole text
	Message string `json:"message"`
}

// Options says how to read arguments.
type Options struct {
	MaxBytes   int
	MaxDepth   int
	NoRepairs  bool
	NoDefaults bool
	// NoFixing is for arguments that were accepted before: they must have their fixed values already.
	NoFixing bool

	// Take, if set, gets the arguments first, and removes what is not for the tool.
	Take func(*jsontree.Value) []Problem
	// DecodeFast, if set, is a generated decoder, which checks as it reads. It gets the
	// repaired arguments first, and what it accepts needs no validation.
	DecodeFast func(text string) bool
	// Decode, if set, reads compact JSON into Go values, and returns those
	// that a Go type refuses although the schema cannot.
	Decode func(text string) []Rejection
}

// Review runs a decoder over canonical text, and returns the values that its Go types refuse.
func Review[T any](text string, v *T, decode func(*codec.Reader, *T)) (rejections []Rejection) {
	codec.Review(text, v, decode, func(end int, expected string, cause error) {
		rejections = append(rejections, Rejection{End: end, Reason: expected, Cause: cause})
	})
	return rejections
}

// Rejection is a value that a Go type refused.
type Rejection struct {
	End    int    // the offset after the value
	Reason string // what was expected
	Cause  error  // the type's own error, which may quote the value
}

// Outcome is what came of reading arguments: Value and Text, or Problems.
type Outcome struct {
	Value    *jsontree.Value
	Text     string // Value as compact JSON
	Repairs  []Repair
	Problems []Problem
}

// reading is the state of one Read.
type reading struct {
	schema  *Schema
	options Options
	notes
	tried map[attempt]repaired
}

// notes is what a walk over a value found.
type notes struct {
	repairs  []Repair
	problems []Problem
}

// maxProblemsToDecode keeps hopeless arguments from being decoded as well.
const maxProblemsToDecode = 100

// usualDepth is the room that a path starts with, so that it seldom has to grow.
const usualDepth = 8

// Read reads a call's arguments.
func (s *Schema) Read(text []byte, options Options) Outcome {
	r := reading{schema: s, options: options}
	v := r.document(text)
	if v == nil {
		return Outcome{Problems: r.problems}
	}
	if options.Take != nil {
		r.problems = append(r.problems, options.Take(v)...)
	}
	v = r.repair(v, s.root.Set(), make([]string, 0, usualDepth))
	r.fix(v)
	if options.DecodeFast != nil && r.problems == nil {
		if repaired := compact(v, len(text)); options.DecodeFast(repaired) {
			return r.accepted(v, repaired)
		}
	}
	problems := r.validate(v)
	if len(problems) == 0 && !options.NoDefaults {
		// Defaults can contradict each other, or what the model sent.
		if filled := s.Complete(v); filled != v && s.root.Accepts(filled) {
			v = r.normalize(filled)
		}
	}
	out := Outcome{Value: v, Text: compact(v, len(text)), Repairs: r.repairs}
	if options.Decode != nil && len(problems) <= maxProblemsToDecode {
		problems = append(problems, r.rejections(v, options.Decode(out.Text), problems)...)
	}
	if len(problems) > 0 {
		slices.SortFunc(problems, func(a, b Problem) int {
			return cmp.Or(comparePointers(a.Path, b.Path), strings.Compare(a.Message, b.Message))
		})
		return Outcome{Repairs: r.repairs, Problems: slices.Compact(problems)}
	}
	return out
}

// compact returns v as JSON, which is expected to take about size bytes.
func compact(v *jsontree.Value, size int) string { return string(v.Append(make([]byte, 0, size))) }

// accepted is the outcome for arguments that a generated decoder has accepted as text.
func (r *reading) accepted(v *jsontree.Value, text string) Outcome {
	out := Outcome{Value: v, Text: text, Repairs: r.repairs}
	if r.options.NoDefaults {
		return out
	}
	if filled := r.schema.Complete(v); filled != v {
		out.Value = filled
		out.Text = filled.String()
	}
	return out
}

// Complete returns what Read would for arguments that a generated decoder has
// accepted, without validating them again.
func (s *Schema) Complete(v *jsontree.Value) *jsontree.Value {
	if !s.defaults {
		return v
	}
	return fill(v, s.root.Set(), nil)
}

// normalize writes whole numbers in filled defaults as integers.
func (r *reading) normalize(v *jsontree.Value) *jsontree.Value {
	quiet := reading{schema: r.schema, options: Options{NoRepairs: true}}
	return quiet.repair(v, r.schema.root.Set(), nil)
}

// document parses the text into an object, or notes a problem and returns nil.
func (r *reading) document(data []byte) *jsontree.Value {
	if len(data) > r.options.MaxBytes {
		r.noteProblem(nil, fmt.Sprintf("the arguments are %d bytes and the limit is %d; send less in one call", len(data), r.options.MaxBytes))
		return nil
	}
	text := string(data)
	for unwrapped := false; ; unwrapped = true {
		if inner, ok := unfence(text); ok && !r.options.NoRepairs {
			r.noteRepair(nil, "removed a code fence")
			text = inner
		}
		if jsontree.SkipSpace(text, 0) == len(text) {
			return jsontree.NewObject()
		}
		v, err := r.parse(text, nil)
		switch {
		case err != nil && err.Limit:
			r.noteProblem(err.Path, err.Reason)
		case err != nil:
			r.noteProblem(nil, "not valid JSON: "+err.Error()+"; send one complete JSON object")
		case v.Is(jsontree.Object):
			return v
		case v.Is(jsontree.Null) && !r.options.NoRepairs:
			r.noteRepair(nil, "read null as no arguments")
			return jsontree.NewObject()
		case v.Is(jsontree.String) && !r.options.NoRepairs && !unwrapped:
			r.noteRepair(nil, "read the arguments out of a string")
			text = v.Text
			continue
		default:
			r.noteProblem(nil, "expected an object of named arguments, got "+phrase(jsonschema.TypeOf(v)))
		}
		return nil
	}
}

// parse parses the text that stands, or is to stand, at path.
func (r *reading) parse(text string, path []string) (*jsontree.Value, *jsontree.Error) {
	p := jsontree.Parser{MaxDepth: r.options.MaxDepth - len(path), Lenient: !r.options.NoRepairs, ListDuplicates: true}
	v, err := p.Parse(text)
	if err != nil {
		return nil, err
	}
	if p.TrailingComma {
		r.noteRepair(path, "removed a trailing comma")
	}
	if p.RawControl {
		r.noteRepair(path, "escaped a control character in a string")
	}
	for _, pointer := range p.Duplicates {
		r.noteProblem(slices.Concat(path, jsontree.SplitPointer(pointer)), "this key appears more than once; send it once")
	}
	return v, nil
}

// unfence returns what is inside a Markdown code fence that spans the text.
func unfence(text string) (string, bool) {
	inner, opened := strings.CutPrefix(strings.TrimSpace(text), "```")
	inner, closed := strings.CutSuffix(inner, "```")
	if tag, rest, ok := strings.Cut(inner, "\n"); ok && !strings.ContainsAny(tag, `{["`) && strings.TrimSpace(rest) != "" {
		inner = rest
	} else {
		inner = strings.TrimPrefix(inner, "json")
	}
	return inner, opened && closed
}

func (r *reading) noteRepair(path []string, message string) {
	if !r.options.NoRepairs {
		r.repairs = append(r.repairs, Repair{pointer(path), message})
	}
}

func (r *reading) noteProblem(path []string, message string) {
	r.problems = append(r.problems, Problem{pointer(path), message})
}

// maxToken bounds a key in a reported path. A huge key would otherwise be
// repeated for each of the many values below it.
const maxToken = 256

func pointer(path []string) string {
	if slices.ContainsFunc(path, func(token string) bool { return len(token) > maxToken }) {
		path = slices.Clone(path)
		for i, token := range path {
			path[i] = shorten(token, maxToken)
		}
	}
	return jsontree.Pointer(path...)
}

// comparePointers orders pointers as a reader would: /items/2 before /items/10.
func comparePointers(a, b string) int {
	for a != "" && b != "" {
		x, restA, _ := strings.Cut(a, "/")
		y, restB, _ := strings.Cut(b, "/")
		if x != y {
			return cmp.Or(cmp.Compare(indexWidth(x), indexWidth(y)), strings.Compare(x, y))
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}

func indexWidth(token string) int {
	if strings.Trim(token, "0123456789") == "" {
		return len(token)
	}
	return 0
}
