package shape

import (
	"fmt"

	"github.com/helve/helve/internal/jsontree"
)

// Options are what a package's directives say of all its types.
type Options struct {
	// Stated has the schemas of types with their own marshalers, by the type's ID.
	Stated map[any]*jsontree.Value
	// SQLNulls makes sql.NullString and its like a value or null.
	SQLNulls bool
	// ValidateTags and URLTags apply the tags of go-playground/validator and of go-querystring.
	ValidateTags, URLTags bool
	// AnyInterface takes every interface for any, as a search through a value must.
	AnyInterface bool
}

// Declared is a GoType whose source is at hand, which tells more than reflection can.
type Declared interface {
	// ConstantNames returns a name for each of Constants.
	ConstantNames() []string
	// EnumDoubt says why the constants may not be all the values, or returns "".
	EnumDoubt() string
	// Choice returns the types that an interface is declared to stand for, or nil.
	Choice() *GoChoice
	// MessageFields returns the fields of a protobuf message.
	MessageFields() (_ []MessageField, isMessage bool)
	// ProtoEnum returns the names of a protobuf enum's values, or nil for any other type.
	ProtoEnum() []string
}

// Warning is something in a type that may not do what its author expects.
type Warning struct {
	// Topic is the same for warnings that one directive would end.
	Topic string
	Mistake
}

// Warnings returns all that have been found.
func (b *Builder) Warnings() []Warning { return b.warnings }

func (b *Builder) warn(topic string, at GoField, format string, args ...any) {
	b.warnings = append(b.warnings, Warning{topic, Mistake{Field: at, Path: b.path(), Message: fmt.Sprintf(format, args...)}})
}
