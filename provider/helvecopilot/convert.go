package helvecopilot

import (
	"fmt"
	"reflect"
)

type conversion func(reflect.Value) reflect.Value

// converter returns a conversion between a type of this package and the SDK's
// type of the same shape, in either direction.
func converter(from, to reflect.Type) (conversion, error) {
	switch {
	case from.Kind() != to.Kind():
	case from.ConvertibleTo(to):
		return func(v reflect.Value) reflect.Value { return v.Convert(to) }, nil
	case from.Kind() == reflect.Struct:
		return structConverter(from, to)
	case from.Kind() == reflect.Slice:
		item, err := converter(from.Elem(), to.Elem())
		return func(v reflect.Value) reflect.Value {
			out := reflect.Zero(to)
			for i := range v.Len() {
				out = reflect.Append(out, item(v.Index(i)))
			}
			return out
		}, err
	case from.Kind() == reflect.Func && to.NumIn() == 1 && to.NumOut() == 2 && to.Out(1) == from.Out(1):
		in, err := converter(to.In(0), from.In(0))
		if err != nil {
			return nil, err
		}
		out, err := converter(from.Out(0), to.Out(0))
		return func(f reflect.Value) reflect.Value {
			return reflect.MakeFunc(to, func(args []reflect.Value) []reflect.Value {
				results := f.Call([]reflect.Value{in(args[0])})
				return []reflect.Value{out(results[0]), results[1]}
			})
		}, err
	}
	return nil, fmt.Errorf("%s cannot be made from %s", to, from)
}

// structConverter copies the fields that this package's side of the pair has.
func structConverter(from, to reflect.Type) (conversion, error) {
	ours := from
	fields := map[string]conversion{}
	if to == reflect.TypeFor[Invocation]() {
		ours = to
	}
	for field := range ours.Fields() {
		source, inFrom := from.FieldByName(field.Name)
		target, inTo := to.FieldByName(field.Name)
		if !inFrom || !inTo {
			return nil, fmt.Errorf("the field %s is missing", field.Name)
		}
		var err error
		if fields[field.Name], err = converter(source.Type, target.Type); err != nil {
			return nil, fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	return func(v reflect.Value) reflect.Value {
		out := reflect.New(to).Elem()
		for name, convert := range fields {
			out.FieldByName(name).Set(convert(v.FieldByName(name)))
		}
		return out
	}, nil
}
