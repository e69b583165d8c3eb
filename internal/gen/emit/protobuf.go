package emit

import (
	"reflect"

	"github.com/helve/helve/internal/gotypes/shape"
)

// This file writes the code that hands messages to protojson.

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
		b.line("// A value that an older version stored may have fields that the message has since lost.")
		b.line("options := %s.UnmarshalOptions{DiscardUnknown: r.IsStored()}", fn.use(protojsonPath))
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
