// Package reflected does at run time, by reflection, what generated code does:
// it describes, reads and writes a Go type by the rules of package shape.
package reflected

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

// Shape returns the shape of T, or every mistake in it.
func Shape[T any](direction shape.Direction) (*shape.Type, error) {
	b := shape.NewBuilder(direction)
	t := b.Type(shape.GoField{Type: goType{reflect.TypeFor[T]()}})
	var errs []error
	for _, m := range b.Mistakes() {
		if m.Field.Name != "" {
			m.Message = fmt.Sprintf("field %s: %s", m.Field.Name, m.Message)
		}
		errs = append(errs, errors.New(m.Message))
	}
	return t, errors.Join(errs...)
}

type (
	zeroer  interface{ IsZero() bool }
	schemer interface{ HelveSchema() string }
)

var interfaces = map[shape.Method]reflect.Type{
	shape.MarshalJSON:   reflect.TypeFor[json.Marshaler](),
	shape.UnmarshalJSON: reflect.TypeFor[json.Unmarshaler](),
	shape.MarshalText:   reflect.TypeFor[encoding.TextMarshaler](),
	shape.UnmarshalText: reflect.TypeFor[encoding.TextUnmarshaler](),
	shape.Scan:          reflect.TypeFor[interface{ Scan(any) error }](),
	shape.IsZero:        reflect.TypeFor[zeroer](),
	shape.HelveSchema:   reflect.TypeFor[schemer](),
}

type goType struct{ t reflect.Type }

func (g goType) ID() any                      { return g.t }
func (g goType) String() string               { return g.t.String() }
func (g goType) Name() (pkgPath, name string) { return g.t.PkgPath(), g.t.Name() }
func (g goType) Kind() reflect.Kind           { return g.t.Kind() }
func (g goType) Elem() shape.GoType           { return goType{g.t.Elem()} }
func (g goType) Key() shape.GoType            { return goType{g.t.Key()} }
func (g goType) Len() int                     { return g.t.Len() }
func (g goType) NumMethods() int              { return g.t.NumMethod() }
func (g goType) Has(m shape.Method) bool      { return reflect.PointerTo(g.t).Implements(interfaces[m]) }

// Constants is always nil: constants leave no trace at run time.
func (g goType) Constants() []*jsontree.Value { return nil }

func (g goType) StatedSchema() (string, error) {
	return reflect.New(g.t).Interface().(schemer).HelveSchema(), nil
}

func (g goType) Fields() []shape.GoField {
	var fields []shape.GoField
	for f := range g.t.Fields() {
		fields = append(fields, shape.GoField{
			Name: f.Name, Index: f.Index[0], Type: goType{f.Type}, Tag: f.Tag, Embedded: f.Anonymous, Exported: f.IsExported(),
		})
	}
	return fields
}

// MarshalsAsTime tries the marshaler, since reflection cannot tell a promoted
// method from a declared one.
func (g goType) MarshalsAsTime() bool {
	if g.t.Kind() != reflect.Struct || !g.Has(shape.MarshalJSON) {
		return false
	}
	fields := reflect.VisibleFields(g.t)
	i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return f.Anonymous && f.Type == reflect.TypeFor[time.Time]() })
	if i < 0 {
		return false
	}
	probe := reflect.New(g.t)
	field, err := probe.Elem().FieldByIndexErr(fields[i].Index)
	if err != nil {
		return false
	}
	field.Set(reflect.ValueOf(time.Date(2001, 2, 3, 4, 5, 6, 7, time.UTC)))
	text, err := probe.Interface().(json.Marshaler).MarshalJSON()
	return err == nil && string(text) == `"2001-02-03T04:05:06.000000007Z"`
}
