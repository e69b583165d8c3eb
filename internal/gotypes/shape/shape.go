// Package shape decides how Go types travel as JSON. It is the one home of
// those rules and of the constraint grammar: the generator feeds it go/types,
// helve.Func feeds it reflect, and both get the same model and schema.
package shape

import (
	"go/token"
	"reflect"

	"github.com/helve/helve/internal/jsontree"
)

// HelvePath is the import path of package helve.
const HelvePath = "github.com/helve/helve"

// GoType is what the rules need to know about a Go type.
type GoType interface {
	ID() any        // comparable, and equal for identical types
	String() string // for messages
	Name() (pkgPath, name string)
	Kind() reflect.Kind
	Elem() GoType
	Key() GoType
	Len() int
	Fields() []GoField
	NumMethods() int // of an interface

	// Has reports whether a pointer to the type has the method.
	Has(Method) bool
	// MarshalsAsTime reports whether its JSON methods are those of an embedded time.Time.
	MarshalsAsTime() bool
	// Constants returns the type's enum values, if it is an enum.
	Constants() []*jsontree.Value
	// StatedSchema returns what its HelveSchema method returns.
	StatedSchema() (string, error)
}

// Method is a method that changes how a type is treated.
type Method string

// The methods that the rules look for.
const (
	MarshalJSON   Method = "MarshalJSON"
	UnmarshalJSON Method = "UnmarshalJSON"
	MarshalText   Method = "MarshalText"
	UnmarshalText Method = "UnmarshalText"
	IsZero        Method = "IsZero"
	HelveSchema   Method = "HelveSchema"
	Scan          Method = "Scan"
)

// GoField is a struct field or a function's parameter.
type GoField struct {
	Name     string
	Index    int
	Type     GoType
	Tag      reflect.StructTag
	Embedded bool
	Exported bool
	Hidden   bool // generated code cannot name it
	Doc      string
	Pos      token.Pos // unknown under reflection
}

// Kind is how a type is written.
type Kind uint8

// The kinds of type.
const (
	Invalid Kind = iota
	Bool
	Int
	Uint
	Float
	String
	Number // json.Number
	Time
	Duration
	Bytes
	Raw // json.RawMessage
	Any
	Text // through its text marshaler
	JSON // through its JSON marshaler
	Pointer
	Slice
	Array
	Map
	Struct
	URL          // url.URL
	Null         // a value with a flag Valid, as sql.NullString is
	Choice       // an interface that stands for one of some structs
	Message      // through protojson
	RowsAffected // the result of an SQL statement
)

// Type is a Go type as it travels in one direction.
type Type struct {
	Kind      Kind
	Go        GoType
	Bits      int // of a number
	Len       int // of an array
	Elem, Key *Type
	Fields    []*Field
	Enum      []*jsontree.Value
	Stated    *jsontree.Value // the schema of a type with its own marshaler
	Recursive bool            // it is met again inside itself

	// EnumNames has a name for each of Enum, if those are numbers.
	EnumNames []string
	// Nullable says that its own marshaler also reads and writes null.
	Nullable bool
	// Inner is the field that holds the value of a Null. If it is "", the whole struct does.
	Inner string
	// Tag and Variants are those of a Choice.
	Tag      string
	Variants []Variant
	// Builder made it. Two builders may give one Go type different forms.
	Builder *Builder
}

// Field is one property of an object.
type Field struct {
	Name        string
	Path        []GoField // through embedded structs, to the field itself
	Type        *Type
	Description string
	Required    bool
	OmitEmpty   bool
	OmitZero    bool
	Secret      bool
	// Redacted says that the secret is a field of a protobuf message, which has no tag to say so.
	Redacted bool
	Default  *jsontree.Value
	Rules    Rules
	// Oneof names the fields of a Message of which only one may be set.
	Oneof string
}

// Rules are the constraints on one use of a type. They reach through pointers.
type Rules struct {
	Min, Max string // number literals: a value, nanoseconds, a length or a count
	Above    bool   // Min itself is not allowed
	Below    bool   // nor is Max
	Enum     []*jsontree.Value
	AnyValue bool // the type's constants are not an enum here
	Format   string
	Pattern  string
	Quoted   bool            // tagged ",string"
	Stated   *jsontree.Value // from type=
	Nullable bool            // from type=
	NotNull  bool            // though it is a pointer
	Items    *Rules
}

// Item returns the rules for the items or values of a container.
func (r Rules) Item() Rules {
	if r.Items == nil {
		return Rules{}
	}
	return *r.Items
}

// Allowed returns the values that t may have under r, or nil for any.
func (r Rules) Allowed(t *Type) []*jsontree.Value {
	if r.Enum != nil || r.AnyValue {
		return r.Enum
	}
	if !r.Quoted {
		return t.Enum
	}
	var quoted []*jsontree.Value
	for _, v := range t.Enum {
		quoted = append(quoted, jsontree.NewString(v.String()))
	}
	return quoted
}

// Deref returns the type that t points at, through any number of pointers and SQL nulls.
func (t *Type) Deref() *Type {
	for t.Kind == Pointer || t.Kind == Null {
		t = t.Elem
	}
	return t
}

func (t *Type) isContainer() bool { return t.Kind == Slice || t.Kind == Array || t.Kind == Map }
