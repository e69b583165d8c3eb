package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// set writes one HelveTools, and a constructor for each of its tools.
func (f *file) set(b *block, set *model.Set) {
	var param, arg string
	if set.Receiver == "" {
		b.line("\n// HelveTools returns the package's functions that are tools.")
		b.line("func HelveTools() []%s.Tool {", f.helve())
	} else {
		param = f.recv + " " + set.Receiver
		arg = f.recv
		if set.Pointer {
			param = f.recv + " *" + set.Receiver
		}
		b.line("\n// HelveTools returns the methods of %s that are tools.", set.Receiver)
		b.line("func (%s) HelveTools() []%s.Tool {", param, f.helve())
	}
	b.line("return []%s.Tool{", f.helve())
	constructors := make([]string, len(set.Tools))
	for i, tool := range set.Tools {
		constructors[i] = f.name("helve" + identifier(set.Receiver+" "+tool.Func.Name))
		b.line("%s(%s),", constructors[i], arg)
	}
	b.line("}\n}")
	for i, tool := range set.Tools {
		f.tool(b, tool, constructors[i], param)
	}
}

func (f *file) tool(b *block, t *model.Tool, constructor, param string) {
	stem := strings.TrimPrefix(constructor, "helve")
	in := f.argsType(b, t.Args, constructor)
	out := "struct{}"
	if t.Out != nil {
		out = f.typeExpr(t.Out)
	}
	ctx := fmt.Sprintf("%s %s.Context", f.ctx, f.use("context"))

	b.line("\nfunc %s(%s) %s.Tool {", constructor, param, f.helve())
	fmt.Fprintf(b, "return %s.Bind(", f.helve())
	f.definition(b, t.Definition)
	b.line(", %s.Binding[%s, %s]{", f.helve(), in, out)
	if needsPrincipal(t) {
		b.line("Principal: true,")
	}
	b.line("Decode: %s,", f.helper(decoding, t.Args, stem+"Args", in))
	if t.Stream {
		b.line("Stream: func(%s, %s *%s) %s.Seq2[%s, error] {", ctx, f.in, in, f.use("iter"), out)
		b.line("return %s", f.call(b, &t.Func))
	} else {
		b.line("Run: func(%s, %s *%s) (%s, error) {", ctx, f.in, in, out)
		f.run(b, &t.Func, f.call(b, &t.Func))
	}
	b.line("},")
	if t.Encoded != nil {
		b.line("Encode: %s,", f.helper(encoding, t.Encoded, stem+"Result", out))
	}
	if t.Convert != nil {
		b.line("Convert: func(%s, %s %s) (any, error) {", ctx, f.out, out)
		f.convert(b, t, stem)
		b.line("},")
	}
	if t.Stored != nil {
		b.line("Restore: %s,", f.helper(restoring, t.Stored, stem+"Result", out))
	}
	if t.Undo != nil && !t.Undo.Takes(model.FromBefore) { // that kind is among the options
		b.line("Undo: func(%s, %s %s, %s *%s) error {", ctx, f.out, out, f.in, in)
		f.undo(b, t.Undo, f.call(b, t.Undo))
		b.line("},")
	}
	if t.Before != nil {
		f.beforeOptions(b, t, stem, ctx, in, out)
	}
	b.line("})\n}")
}

func needsPrincipal(t *model.Tool) bool {
	if t.Before != nil && t.Before.Func.Takes(model.FromPrincipal) {
		return true
	}
	return t.Func.Takes(model.FromPrincipal) || t.Convert.Takes(model.FromPrincipal) || t.Undo.Takes(model.FromPrincipal)
}

// argsType returns the type of the arguments, and declares one for a parameter list.
func (f *file) argsType(b *block, args *shape.Type, constructor string) string {
	if args.Go != nil {
		return f.typeExpr(args.Go)
	}
	if len(args.Fields) == 0 {
		return "struct{}"
	}
	name := f.name(constructor + "Args")
	b.line("\ntype %s struct {", name)
	for _, field := range args.Fields {
		b.line("%s %s", field.Path[0].Name, f.typeExpr(field.Path[0].Type))
	}
	b.line("}")
	return name
}

// call returns the expression that calls fn, after writing what it needs. It is for code that
// holds a pointer to the arguments.
func (f *file) call(b *block, fn *model.Func) string { return f.callWith(b, fn, "*"+f.in) }

// callWith is like call, given the expression for the struct of arguments.
func (f *file) callWith(b *block, fn *model.Func, whole string) string {
	if fn.Takes(model.FromPrincipal) {
		b.line("%s, _ := %s.PrincipalFrom(%s)", f.principal, f.helve(), f.ctx)
	}
	args := make([]string, len(fn.Params))
	for i, p := range fn.Params {
		args[i] = map[model.Source]string{
			model.FromContext: f.ctx, model.FromPrincipal: f.principal, model.FromResult: f.out, model.FromBefore: f.before,
			model.FromArgs: whole, model.FromArgsPointer: "new(" + whole + ")", model.FromField: f.in + "." + p.Field,
		}[p.Source]
		if p.InRequest {
			args[i] = f.use(connectPath) + ".NewRequest(" + args[i] + ")"
		}
		if p.Variadic {
			args[i] += "..."
		}
	}
	name := fn.Name
	if fn.Method {
		name = f.recv + "." + name
	} else if fn.Package.Path != "" {
		name = f.qualify(fn.Package) + "." + name
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

// run writes a call of fn as the body of a function that returns a value and an error.
func (f *file) run(b *block, fn *model.Func, call string) {
	switch {
	case isAdapted(fn):
		f.runAdapted(b, fn, call)
	case fn.Value && fn.Err:
		b.line("return %s", call)
	case fn.Value:
		b.line("return %s, nil", call)
	case fn.Err:
		b.line("return struct{}{}, %s", call)
	default:
		b.line("%s\nreturn struct{}{}, nil", call)
	}
}

// isAdapted reports whether what fn returns cannot be returned as it is.
func isAdapted(fn *model.Func) bool {
	return fn.Unused > 0 || fn.InResponse || fn.NoRows
}

func (f *file) runAdapted(b *block, fn *model.Func, call string) {
	if !fn.Value {
		b.line("%s := %s\nreturn struct{}{}, %s", f.results(fn, ""), call, f.errorOf(fn))
		return
	}
	b.line("%s := %s", f.results(fn, f.result), call)
	switch {
	case fn.InResponse && fn.Err:
		b.line("if %s != nil {\nreturn nil, %s\n}\nreturn %s.Msg, nil", f.err, f.errorOf(fn), f.result)
	case fn.InResponse:
		b.line("return %s.Msg, nil", f.result)
	default:
		b.line("return %s, %s", f.result, f.errorOf(fn))
	}
}

// results returns the left side of an assignment of what fn returns, given a name for its value.
func (f *file) results(fn *model.Func, value string) string {
	var names []string
	if fn.Value {
		names = append(names, value)
	}
	names = append(names, slices.Repeat([]string{"_"}, fn.Unused)...)
	if fn.Err {
		names = append(names, f.err)
	}
	return strings.Join(names, ", ")
}

func (f *file) convert(b *block, t *model.Tool, stem string) {
	if t.Shown == nil {
		f.run(b, t.Convert, f.call(b, t.Convert))
		return
	}
	call := f.call(b, t.Convert)
	if t.Convert.Err {
		b.line("%s := %s\nif %s != nil {\nreturn nil, %[3]s\n}", f.results(t.Convert, f.shown), call, f.err)
	} else {
		b.line("%s := %s", f.shown, call)
	}
	if t.Shown.Kind == shape.String {
		b.line("return %s, nil", converted("string", t.Shown, f.shown))
		return
	}
	encode := f.helper(encoding, t.Shown, stem+"Shown", f.typeExpr(t.Shown.Go))
	if t.Shown.MayHoldSecret() {
		b.line("return %s.Converted(&%s, %s)", f.helve(), f.shown, encode)
		return
	}
	b.line("return %s.Marshal(&%s, %s)", f.codec(), f.shown, encode)
}

// undo writes a call of fn as the body of a function that returns an error.
func (f *file) undo(b *block, fn *model.Func, call string) {
	switch {
	case fn.Value, isAdapted(fn):
		b.line("%s := %s\nreturn %s", f.results(fn, "_"), call, f.errorOf(fn))
	case fn.Err:
		b.line("return %s", call)
	default:
		b.line("%s\nreturn nil", call)
	}
}
