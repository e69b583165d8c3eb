package emit

import (
	"reflect"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// This file writes the code that hands messages to protojson, and status errors to Helve.

const (
	protoPath     = "google.golang.org/protobuf/proto"
	protojsonPath = "google.golang.org/protobuf/encoding/protojson"
	connectPath   = "connectrpc.com/connect"
)

// once returns the name of a function that a file needs only one of, and has that written.
func (f *file) once(base string, write func(b *block, name string)) string {
	if f.singles[base] == "" {
		name := f.name(base)
		f.singles[base] = name
		f.pending = append(f.pending, func(b *block) { write(b, name) })
	}
	return f.singles[base]
}

func (fn *function) decodeMessage(t *shape.Type, p place) {
	decode := fn.once("helveDecodeMessage", func(b *block, name string) {
		b.line("\nfunc %s(r *%s.Reader, m %s.Message) {", name, fn.codec, fn.use(protoPath))
		b.line("// The schema has refused unknown fields, except in a value that an older version stored.")
		b.line("options := %s.UnmarshalOptions{DiscardUnknown: true}", fn.use(protojsonPath))
		b.line("%s.Through(r, func(data []byte) error { return options.Unmarshal(data, m) })\n}", fn.codec)
	})
	if t.Go.Kind() == reflect.Pointer {
		p = at(fn.codec + ".New(" + p.address() + ")")
	}
	fn.line("%s(r, %s)", decode, p.address())
}

func (fn *function) encodeMessage(p place) {
	encode := fn.once("helveEncodeMessage", func(b *block, name string) {
		b.line("\nfunc %s(w *%s.Writer, m %s.Message) {", name, fn.codec, fn.use(protoPath))
		b.line("w.Through(%s.MarshalOptions{EmitUnpopulated: true, AllowPartial: true}.Marshal(m))\n}", fn.use(protojsonPath))
	})
	fn.line("%s(w, %s)", encode, p.address())
}

// errorOf returns the expression for the error that fn has returned in the variable err.
func (f *file) errorOf(fn *model.Func) string {
	if fn.NoRows {
		return f.noRowsConverter() + "(" + f.err + ")"
	}
	statuses := fn.Statuses
	if statuses == (model.Statuses{}) {
		return f.err
	}
	convert := f.once("helveStatusError", func(b *block, name string) {
		b.line("\nfunc %s(%s error) error {", name, f.err)
		if statuses.Connect {
			b.line("if %s, ok := %s.AsType[*%s.Error](%s); ok {", f.out, f.use("errors"), f.use(connectPath), f.err)
			b.line("return %s.StatusError(uint32(%s.Code()), %[2]s.Message(), %s)\n}", f.helve(), f.out, f.err)
		}
		if statuses.GRPC {
			b.line("if %s, ok := %s.FromError(%s); ok && %[3]s != nil {", f.out, f.use("google.golang.org/grpc/status"), f.err)
			b.line("return %s.StatusError(uint32(%s.Code()), %[2]s.Message(), %s)\n}", f.helve(), f.out, f.err)
		}
		b.line("return %s\n}", f.err)
	})
	return convert + "(" + f.err + ")"
}
