package emit

import (
	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/jsontree"
)

// beforeOptions writes the options of a tool that has a before. It is given a stem for names, the
// declaration of the context, and the types of the arguments and the result.
func (f *file) beforeOptions(b *block, t *model.Tool, stem, ctx, in, out string) {
	if f.before == "" {
		f.before = f.name("before") // only now, so that other files keep their names
	}
	helve := f.helve()
	before := t.Before
	subject := f.typeExpr(before.Type)

	b.line("Options: []%s.ToolOption{", helve)
	b.line("%s.WithBeforeCodec(%s, %s, %s),", helve, f.json(jsontree.MustParse(string(beforeSchema(t)))),
		f.helper(encoding, before.Written, stem+"Before", subject), f.helper(restoring, before.Stored, stem+"Before", subject))
	b.line("%s.WithBefore(func(%s, %s %s) (%s, error) {", helve, ctx, f.in, in, subject)
	f.run(b, &before.Func, f.callWith(b, &before.Func, f.in))
	b.line("}),")
	b.line("%s.WithBeforeName(%s),", helve, literals(append([]string{before.Name}, before.Arguments...)))
	if len(before.Watch) > 0 {
		b.line("%s.WithWatch(%s),", helve, literals(before.Watch))
	}
	if before.Preview != nil {
		b.line("%s.WithPreview(func(%s, %s %s, %s %s) (%[1]s.Preview, error) {", helve, ctx, f.in, in, f.before, subject)
		f.run(b, before.Preview, f.callWith(b, before.Preview, f.in))
		b.line("}),")
	}
	if t.Undo.Takes(model.FromBefore) {
		b.line("%s.WithRestore(func(%s, %s %s, %s %s, %s %s) error {", helve, ctx, f.out, out, f.in, in, f.before, subject)
		f.undo(b, t.Undo, f.callWith(b, t.Undo, f.in))
		b.line("}),")
	}
	b.line("},")
}

// errorOf returns the expression for the error that fn has returned in the variable err.
func (f *file) errorOf(fn *model.Func) string {
	if fn.NoRows {
		return f.noRowsConverter() + "(" + f.err + ")"
	}
	return f.err
}

// noRowsConverter returns the name of a function that makes helve.ErrNotFound of sql.ErrNoRows,
// which pgx's error wraps too.
func (f *file) noRowsConverter() string {
	return f.once("helveNoRows", func(b *block, name string) {
		b.line("\nfunc %s(%s error) error {", name, f.err)
		b.line("if %s.Is(%s, %s.ErrNoRows) {", f.use("errors"), f.err, f.use("database/sql"))
		b.line("return %s.ErrNotFound\n}", f.helve())
		b.line("return %s\n}", f.err)
	})
}
