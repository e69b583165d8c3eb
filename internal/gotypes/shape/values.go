package shape

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
)

// value reads a default or an enum member as a value of t.
func value(t *Type, r Rules, text string) (*jsontree.Value, error) {
	if r.Quoted {
		r.Quoted = false
		v, err := value(t, r, text)
		return jsontree.NewString(v.String()), err
	}
	parsed, notJSON := jsontree.Parse(text)
	switch {
	case r.isText(t), t.Kind == Time, t.Kind == Duration, t.Kind == Bytes, t.Kind == URL:
		v := jsontree.NewString(text)
		return v, fits(t, r, v)
	case t.Kind == Int, t.Kind == Uint, t.Kind == Float, t.Kind == Number:
		literal, err := number(t, text)
		return jsontree.NewNumber(literal), err
	case t.Kind == Bool && text != "true" && text != "false":
		return nil, fmt.Errorf("%q is not a boolean; write true or false", text)
	case (t.Kind == Slice || t.Kind == Array) && !parsed.Is(jsontree.Array):
		array := jsontree.NewArray()
		for _, part := range splitList(text) {
			item, err := value(t.Elem.Deref(), r.Item(), part)
			if err != nil {
				return nil, err
			}
			array.Items = append(array.Items, item)
		}
		return array, nil
	case notJSON == nil:
		return parsed, nil
	case t.Kind == Any, t.Kind == Raw, t.Kind == Invalid:
		return jsontree.NewString(text), nil
	}
	return nil, fmt.Errorf("write a value of %s as JSON: %w", t.Go, notJSON)
}

// splitList reads a|b|c, or a JSON array for values that hold a bar.
func splitList(text string) []string {
	if text == "" {
		return nil
	}
	array, _ := jsontree.Parse(text)
	if !array.Is(jsontree.Array) {
		return strings.Split(text, "|")
	}
	var parts []string
	for _, item := range array.Items {
		parts = append(parts, item.Text)
	}
	return parts
}

// number returns the plainest literal for a number that t can hold.
func number(t *Type, text string) (string, error) {
	var literal string
	var err error
	switch t.Kind {
	case Int:
		var n int64
		n, err = strconv.ParseInt(text, 10, t.Bits)
		if d, flaw := time.ParseDuration(text); flaw == nil && isDuration(t.Go) {
			n = int64(d)
			err = nil
		}
		literal = strconv.FormatInt(n, 10)
	case Uint:
		var n uint64
		n, err = strconv.ParseUint(text, 10, t.Bits)
		literal = strconv.FormatUint(n, 10)
	case Float:
		// The shortest form, so that a bound means the same as text and as a float.
		var f float64
		f, err = strconv.ParseFloat(text, t.Bits)
		literal = strconv.FormatFloat(f, 'f', -1, t.Bits)
	default:
		literal = text
	}
	if err != nil || !jsontree.IsNumber(literal) {
		return "", fmt.Errorf("%q is not a value of %s; write a number that it can hold", text, t.Go)
	}
	return literal, nil
}

// verifyDefault checks a default against its field's own constraints.
func verifyDefault(f *Field) error {
	holder := &Type{Kind: Struct, Fields: []*Field{f}}
	schema, err := arguments.Compile(Schema(holder, Input))
	if err != nil {
		return err
	}
	if problems := schema.Check(jsontree.NewObject().Set(f.Name, f.Default)); len(problems) > 0 {
		err = errors.New(problems[0].Message)
	} else {
		err = fits(f.Type.Deref(), f.Rules, f.Default)
	}
	if err != nil {
		return fmt.Errorf("the default %s breaks its own constraints (%w); change one or the other", f.Default, err)
	}
	return nil
}

// fits checks what a Go type asks of a value beyond its schema.
func fits(t *Type, r Rules, v *jsontree.Value) (err error) {
	var measure string
	switch {
	case v.Is(jsontree.Null):
	case t.Kind == Int, t.Kind == Uint, t.Kind == Float:
		measure, err = number(t, v.Text)
	case t.Kind == Time:
		_, err = time.Parse(time.RFC3339, v.Text)
	case t.Kind == Duration:
		measure, err = r.bound(t, v.Text)
	case t.Kind == Bytes:
		var data []byte
		data, err = base64.StdEncoding.DecodeString(v.Text)
		measure = strconv.Itoa(len(data))
	case t.isContainer():
		for _, item := range v.Items {
			err = cmp.Or(err, fits(t.Elem.Deref(), r.Item(), item))
		}
		for _, m := range v.Members {
			err = cmp.Or(err, fits(t.Elem.Deref(), r.Item(), m.Value))
		}
	case t.Kind == Struct:
		for _, f := range t.Fields {
			if inner := v.Get(f.Name); inner != nil {
				err = cmp.Or(err, fits(f.Type.Deref(), f.Rules, inner))
			}
		}
	}
	if err == nil && measure != "" && (r.Min != "" && jsontree.Rat(measure).Cmp(jsontree.Rat(r.Min)) < 0 ||
		r.Max != "" && jsontree.Rat(measure).Cmp(jsontree.Rat(r.Max)) > 0) {
		err = fmt.Errorf("%s is outside min and max", v)
	}
	return err
}
