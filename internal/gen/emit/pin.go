package emit

import (
	"reflect"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// pin makes the build fail if a struct's fields or tags change, or those of one that it embeds.
func (f *file) pin(t *shape.Type) {
	if t.Go != nil {
		f.pinStruct(t.Go)
	}
	for _, field := range t.Fields {
		for _, step := range field.Path[:len(field.Path)-1] {
			if step.Type.Kind() == reflect.Pointer {
				f.pinStruct(step.Type.Elem())
			} else {
				f.pinStruct(step.Type)
			}
		}
	}
}

// pinStruct assigns the struct to a copy of its declaration, which unlike a conversion compares
// tags too. The compiler's error then has the name of that copy, which says what to do.
func (f *file) pinStruct(g shape.GoType) {
	if f.pinned[g.ID()] {
		return
	}
	f.pinned[g.ID()] = true
	fields, isPinned := g.(model.GoType).Layout()
	if !isPinned {
		return
	}
	typeExpr := f.typeExpr(g)
	name := f.name("helveRunGoGenerateFor" + identifier(typeExpr))
	f.pins.line("\ntype %s = struct {", name)
	for _, field := range fields {
		if !field.Embedded {
			f.pins.WriteString(field.Name + " ")
		}
		f.pins.WriteString(f.typeExpr(field.Type))
		if field.Tag != "" {
			f.pins.WriteString(" " + literal(field.Tag))
		}
		f.pins.line("")
	}
	f.pins.line("}\n\nvar _ %s = %s{}", name, typeExpr)
}
