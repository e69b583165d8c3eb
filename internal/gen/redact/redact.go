// Package redact finds the protobuf fields that are marked debug_redact. protoc-gen-go keeps
// that option only in the encoded descriptor of a file, so this package reads the descriptor
// from the file's syntax, without importing protobuf.
package redact

import (
	"encoding/binary"
	"go/ast"
	"go/token"
	"strconv"
	"strings"
)

// The numbers of the fields that are read, from google/protobuf/descriptor.proto.
const (
	fileMessages       = 4
	messageName        = 1
	messageFields      = 2
	messageNested      = 3
	fieldName          = 1
	fieldOptions       = 8
	optionsDebugRedact = 16
)

// Fields has the marked fields of the messages in one Go file.
type Fields struct {
	byMessage map[string][]string
}

// Of returns the names that the marked fields of a message have in the .proto, given the
// name of its Go type.
func (f Fields) Of(goType string) []string { return f.byMessage[fold(goType)] }

// fold makes a message's name equal to that of its Go type, which differs in case and underscores.
// Two messages may then have one name, and each has the marks of both.
func fold(name string) string {
	if strings.HasPrefix(name, "_") {
		name = "X" + name // as protoc-gen-go exports it
	}
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

// In reads a file. One that protoc-gen-go did not write has no marked fields.
func In(file *ast.File) Fields {
	f := Fields{byMessage: map[string][]string{}}
	for _, message := range values(descriptor(file), fileMessages) {
		f.addMessage("", message)
	}
	return f
}

func (f Fields) addMessage(outer string, message []byte) {
	name := outer + fold(string(last(message, messageName)))
	for _, field := range values(message, messageFields) {
		isMarked, _ := binary.Uvarint(last(last(field, fieldOptions), optionsDebugRedact))
		if isMarked != 0 {
			f.byMessage[name] = append(f.byMessage[name], string(last(field, fieldName)))
		}
	}
	for _, nested := range values(message, messageNested) {
		f.addMessage(name, nested)
	}
}

// descriptor returns the value of a file's declaration file_…_rawDesc.
func descriptor(file *ast.File) []byte {
	if file == nil {
		return nil
	}
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || len(decl.Specs) != 1 {
			continue
		}
		spec, ok := decl.Specs[0].(*ast.ValueSpec)
		if !ok {
			continue
		}
		name := spec.Names[0].Name
		if strings.HasPrefix(name, "file_") && strings.HasSuffix(name, "_rawDesc") {
			return joinLiterals(spec)
		}
	}
	return nil
}

// joinLiterals returns the bytes of a sum of strings, or of a list of bytes, which older
// versions of protoc-gen-go write.
func joinLiterals(spec *ast.ValueSpec) (data []byte) {
	for node := range ast.Preorder(spec) {
		literal, ok := node.(*ast.BasicLit)
		if !ok {
			continue
		}
		if literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // the parser has checked it
			data = append(data, text...)
		} else if n, err := strconv.ParseUint(literal.Value, 0, 8); err == nil {
			data = append(data, byte(n))
		}
	}
	return data
}
