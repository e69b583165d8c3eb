package shape

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// This file knows common types of other modules by their names, and imports none of them.

// knownType is the JSON of a type that has its own marshaler.
type knownType struct {
	input string
	// output is set if results can hold more than a model may send.
	output     string
	isNullable bool
}

const (
	anyString     = `{"type":"string"}`
	dateTime      = `{"type":"string","format":"date-time"}`
	numberOrText  = `{"type":["number","string"]}`
	decimalAsText = `{"type":["string","number"],"pattern":"^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)$"}`
	pgtype        = "github.com/jackc/pgx/pgtype"
)

func nullable(input, output string) knownType { return knownType{input, output, true} }

// knownTypes is keyed by package, without any major version, and name.
var knownTypes = map[[2]string]knownType{
	{"math/big", "Int"}:   {input: `{"type":"integer"}`},
	{"log/slog", "Level"}: {input: anyString},

	{pgtype, "Text"}:        nullable(anyString, ""),
	{pgtype, "Bool"}:        nullable(`{"type":"boolean"}`, ""),
	{pgtype, "Int2"}:        nullable(`{"type":"integer","minimum":-32768,"maximum":32767}`, `{"type":"integer"}`),
	{pgtype, "Int4"}:        nullable(`{"type":"integer","minimum":-2147483648,"maximum":2147483647}`, `{"type":"integer"}`),
	{pgtype, "Int8"}:        nullable(`{"type":"integer"}`, ""),
	{pgtype, "Uint32"}:      nullable(`{"type":"integer","minimum":0,"maximum":4294967295}`, `{"type":"integer"}`),
	{pgtype, "Float4"}:      nullable(`{"type":"number"}`, ""),
	{pgtype, "Float8"}:      nullable(`{"type":"number"}`, ""),
	{pgtype, "Numeric"}:     nullable(`{"type":"number"}`, numberOrText), // as "NaN" is
	{pgtype, "UUID"}:        nullable(`{"type":"string","format":"uuid"}`, anyString),
	{pgtype, "Date"}:        nullable(`{"type":"string","format":"date"}`, anyString), // as "infinity" is
	{pgtype, "Timestamptz"}: nullable(dateTime, anyString),
	{pgtype, "Timestamp"}:   nullable(`{"type":"string","description":"A time such as \"2026-01-31T09:30:00Z\". Its zone is not kept."}`, anyString),
	{pgtype, "Point"}:       nullable(`{"type":"string","description":"A point such as \"(1.5,2)\"."}`, anyString),

	{"github.com/shopspring/decimal", "Decimal"}:     {input: decimalAsText, output: numberOrText},
	{"github.com/shopspring/decimal", "NullDecimal"}: nullable(decimalAsText, numberOrText),
	{"github.com/google/uuid", "NullUUID"}:           nullable(`{"type":"string","format":"uuid"}`, anyString),
	{"github.com/gofrs/uuid", "NullUUID"}:            nullable(`{"type":"string","format":"uuid"}`, anyString),
	{"gorm.io/gorm", "DeletedAt"}:                    nullable(dateTime, ""),
	{"gorm.io/datatypes", "Date"}:                    {input: dateTime},
	{"gorm.io/datatypes", "JSON"}:                    {input: `{}`},
	{"gorm.io/datatypes", "JSONMap"}:                 nullable(`{"type":"object"}`, ""),
}

var majorVersion = regexp.MustCompile(`/v[0-9]+\b`)

// knownName is fullName without the major version in the package's path.
func knownName(g GoType) [2]string {
	pkg, name := g.Name()
	return [2]string{majorVersion.ReplaceAllString(pkg, ""), name}
}

func (k knownType) schema(direction Direction) string {
	if direction.fromModel() {
		return k.input
	}
	return cmp.Or(k.output, k.input)
}

// presenceFlags are the fields with which a type tells null, or nothing, from a value.
var presenceFlags = strings.Fields("valid set isset present ispresent null isnull defined ok has hasvalue")

// holdsNull reports whether a type with its own marshaler is one that can be null.
func holdsNull(g GoType) bool {
	if _, name := g.Name(); strings.HasPrefix(name, "Null") || strings.HasPrefix(name, "Option") || strings.HasPrefix(name, "Maybe") {
		return true
	}
	return g.Kind() == reflect.Struct && slices.ContainsFunc(g.Fields(), func(f GoField) bool {
		return f.Type.Kind() == reflect.Bool && slices.Contains(presenceFlags, strings.ToLower(f.Name)) || f.Embedded && isSQLNull(f.Type)
	})
}

// isSQLNull reports whether g is a value with a flag Valid: one of database/sql or pgtype, or
// one like those that sqlc declares for an enum.
func isSQLNull(g GoType) bool {
	name := knownName(g)
	isOfSQL := name[0] == pgtype || strings.HasPrefix(name[1], "Null") && g.Has(Scan)
	if g.Kind() != reflect.Struct || !isOfSQL {
		return false
	}
	fields := g.Fields()
	return len(fields) > 1 && slices.ContainsFunc(fields, isValidFlag) && !slices.ContainsFunc(fields, func(f GoField) bool { return !f.Exported })
}

func isValidFlag(f GoField) bool { return f.Name == "Valid" && f.Type.Kind() == reflect.Bool }

// sqlNull returns the type for such a g, or nil if it keeps the form that encoding/json gives it.
func (b *Builder) sqlNull(g GoType, at GoField) *Type {
	if b.direction.IsRequest() || !isSQLNull(g) {
		return nil
	}
	if !b.SQLNulls {
		b.warn("sql", at, `%s is an object with "Valid", as encoding/json has it; to make it a value or null, add //helve:types sql`, g)
		return nil
	}
	values := slices.DeleteFunc(g.Fields(), isValidFlag)
	// A time of day as a bare number would not say its unit, so it keeps its field Microseconds.
	if len(values) == 1 && knownName(g) != [2]string{pgtype, "Time"} {
		return &Type{Kind: Null, Go: g, Inner: values[0].Name, Elem: b.build(values[0].Type, at)}
	}
	whole := b.structure(g, at)
	whole.Fields = slices.DeleteFunc(whole.Fields, func(f *Field) bool { return isValidFlag(f.Path[0]) })
	return &Type{Kind: Null, Go: g, Elem: whole}
}

// special returns the type for one that has no JSON form of its own but is given one, or nil.
func (b *Builder) special(g GoType) *Type {
	switch name := knownName(g); {
	case b.direction.IsRequest():
	case name == [2]string{"net/url", "URL"}:
		return &Type{Kind: URL, Go: g}
	case b.direction == Output && (name == [2]string{"database/sql", "Result"} || name == [2]string{"github.com/jackc/pgx/pgconn", "CommandTag"}):
		schema := jsontree.MustParse(`{"type":"object","properties":{"rowsAffected":{"type":"integer"}}}`)
		return &Type{Kind: RowsAffected, Go: g, Stated: schema}
	}
	return nil
}

// IsObject reports whether g is a struct whose fields are the members of a JSON object. One
// with its own unmarshaler, such as time.Time, is a single value.
func (b *Builder) IsObject(g GoType) bool {
	if g.Kind() != reflect.Struct || g.Has(UnmarshalJSON) || g.Has(UnmarshalText) || b.special(g) != nil || b.SQLNulls && isSQLNull(g) {
		return false
	}
	message := b.message(g)
	return message == nil || message.Stated == nil || message.Stated.Get("type").Str() == "object"
}
