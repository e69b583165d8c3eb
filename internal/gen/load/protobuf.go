package load

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/redact"
	"github.com/helve/helve/internal/gotypes/shape"
)

// This file reads what protoc-gen-go writes, without importing protobuf.

const (
	connectPath = "connectrpc.com/connect"
	// hiddenPrefix starts the fields of a message in the opaque API.
	hiddenPrefix = "xxx_hidden_"
)

// isMessage reports whether t is a protobuf message, or a pointer to one.
func isMessage(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	if fields == nil || fields.NumFields() == 0 || fields.Field(0).Name() != "state" {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(types.NewPointer(t), false, nil, "ProtoReflect")
	return method != nil
}

func (g goType) MessageFields() (fields []shape.MessageField, _ bool) {
	if _, isStruct := g.t.Underlying().(*types.Struct); !isStruct || !isMessage(g.t) {
		return nil, false
	}
	for _, f := range g.Fields() {
		if oneof := f.Tag.Get("protobuf_oneof"); oneof != "" {
			fields = append(fields, g.oneofMembers(f, oneof)...)
		} else if f.Tag.Get("protobuf") != "" {
			fields = append(fields, shape.MessageField{GoField: f})
		}
	}
	redacted := g.redactedFields()
	for i, f := range fields {
		fields[i].Redacted = slices.Contains(redacted, f.ProtoName())
		fields[i].Doc = cmp.Or(f.Doc, g.builderDoc(strings.TrimPrefix(f.Name, hiddenPrefix)))
	}
	return fields, true
}

// redactedFields returns the names of a message's fields that are marked debug_redact.
func (g goType) redactedFields() []string {
	file := g.r.fileAt(g.object().Pos()).syntax
	fields, isRead := g.r.redacted[file]
	if !isRead {
		fields = redact.In(file)
		g.r.redacted[file] = fields
	}
	return fields.Of(g.object().Name())
}

// oneofMembers returns the one field of each struct that can fill a oneof.
func (g goType) oneofMembers(f shape.GoField, oneof string) (members []shape.MessageField) {
	iface, _ := f.Type.(goType).t.Underlying().(*types.Interface)
	if iface == nil {
		return nil
	}
	// Its comment ends with a list of Go types.
	about, _, _ := strings.Cut(f.Doc, "Types that are ")
	wrappers := g.r.implementers(iface, g.object().Pkg())
	slices.SortFunc(wrappers, func(a, b *types.Named) int { return cmp.Compare(a.Obj().Pos(), b.Obj().Pos()) })
	for _, wrapper := range wrappers {
		member := g.r.goType(wrapper).Fields()[0]
		member.Doc = cmp.Or(member.Doc, strings.TrimSpace(about))
		member.Hidden = true // it is no field of the message itself
		members = append(members, shape.MessageField{GoField: member, Oneof: oneof})
	}
	return members
}

// oneofMarker matches the comments that protoc-gen-go puts around a oneof in a builder.
var oneofMarker = regexp.MustCompile(`Fields of oneof \w+:|-- end of \w+`)

// builderDoc returns the comment of a field in the opaque API, which is on the message's builder.
func (g goType) builderDoc(field string) string {
	builder := g.object().Pkg().Scope().Lookup(g.object().Name() + "_builder")
	if builder == nil {
		return ""
	}
	object, _, _ := types.LookupFieldOrMethod(builder.Type(), false, nil, field)
	if v, ok := object.(*types.Var); ok {
		return strings.TrimSpace(oneofMarker.ReplaceAllString(g.r.fieldDoc(v), ""))
	}
	return ""
}

// ProtoEnum reads the names from the map that is declared beside the type, as Status_name.
func (g goType) ProtoEnum() (names []string) {
	object := g.object()
	if object == nil {
		return nil
	}
	table := object.Pkg().Scope().Lookup(object.Name() + "_name")
	if table == nil {
		return nil
	}
	g.note()
	spec, _ := enclosing[*ast.ValueSpec](g.r.source, table.Pos())
	info := g.r.fileAt(table.Pos()).pkg.TypesInfo
	for node := range ast.Preorder(spec) {
		if entry, ok := node.(*ast.KeyValueExpr); ok {
			if name := info.Types[entry.Value].Value; name != nil && name.Kind() == constant.String {
				names = append(names, constant.StringVal(name))
			}
		}
	}
	return names
}

// insideConnect returns a pointer to the T of a *connect.Request[T] or a *connect.Response[T], or nil.
func insideConnect(t types.Type, wrapper string) types.Type {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	if !ok || !isType(pointer.Elem(), connectPath, wrapper) {
		return nil
	}
	return types.NewPointer(types.Unalias(pointer.Elem()).(*types.Named).TypeArgs().At(0))
}
