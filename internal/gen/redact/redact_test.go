package redact

import (
	"encoding/binary"
	"fmt"
	"go/parser"
	"go/token"
	"slices"
	"testing"
)

// field encodes a field whose value has a length.
func field(number byte, value string) string {
	head := binary.AppendUvarint([]byte{number<<3 | delimited}, uint64(len(value)))
	return string(head) + value
}

// message encodes a message whose one field, pin, is marked.
func message(name string) string {
	pin := field(fieldName, "pin") + field(fieldOptions, "\x80\x01\x01")
	return field(messageName, name) + field(messageFields, pin)
}

var sample = field(fileMessages, message("bank_card")+field(messageNested, message("_chip"))) +
	field(fileMessages, message("_safe"))

func read(t *testing.T, descriptor string) Fields {
	source := fmt.Sprintf("package app\nconst file_app_proto_rawDesc = %q", descriptor)
	file, err := parser.ParseFile(token.NewFileSet(), "app.pb.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	return In(file)
}

func TestAMessageIsFoundByTheNameOfItsGoType(t *testing.T) {
	fields := read(t, sample)
	for goType, want := range map[string][]string{"BankCard": {"pin"}, "BankCard_XChip": {"pin"}, "XSafe": {"pin"}, "Chip": nil} {
		if got := fields.Of(goType); !slices.Equal(got, want) {
			t.Errorf("%s has the marked fields %q, want %q", goType, got, want)
		}
	}
}

func FuzzDescriptor(f *testing.F) {
	f.Add(sample)
	f.Add(sample[:len(sample)-1])
	f.Fuzz(func(t *testing.T, descriptor string) { read(t, descriptor) })
}
