package digest

import (
	"fmt"
	"go/ast"
	"strings"
)

// directives returns the //helve: lines of a comment, which may be nil.
func directives(group *ast.CommentGroup) (lines []string) {
	if group == nil {
		return nil
	}
	for _, c := range group.List {
		if strings.HasPrefix(c.Text, "//helve:") {
			lines = append(lines, strings.Join(strings.Fields(c.Text), " "))
		}
	}
	return lines
}

// prose returns the words of a comment, wherever its lines break.
func prose(group *ast.CommentGroup) string { return strings.Join(strings.Fields(group.Text()), " ") }

// spell writes out syntax without its layout, and with only the comments that describe a field.
func spell(root ast.Node) string {
	var b strings.Builder
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case nil:
			b.WriteString(")")
			return true
		case *ast.CommentGroup:
			return false
		case *ast.StructType:
			b.WriteString("struct{" + spellFields(n.Fields, ast.IsExported) + "}")
			return false
		case *ast.InterfaceType:
			b.WriteString("interface{" + spellFields(n.Methods, always) + "}")
			return false
		case *ast.FuncType:
			b.WriteString("func(" + spellFields(n.Params, always) + ")" + spellResults(n.Results))
			return false
		case *ast.Ident:
			b.WriteString(n.Name)
		case *ast.BasicLit:
			b.WriteString(n.Value)
		case *ast.BinaryExpr:
			b.WriteString(n.Op.String())
		case *ast.UnaryExpr:
			b.WriteString(n.Op.String())
		default:
			fmt.Fprintf(&b, "%T", n)
		}
		b.WriteString("(")
		return true
	})
	return b.String()
}

func always(string) bool { return true }

// spellFields writes each field by itself, so that "a, b int" is "a int, b int".
func spellFields(list *ast.FieldList, matters func(name string) bool) string {
	var b strings.Builder
	for _, f := range list.List {
		rest := spell(f.Type) + prose(f.Doc) + prose(f.Comment) + ";"
		if f.Tag != nil {
			rest = f.Tag.Value + rest
		}
		if f.Names == nil {
			b.WriteString(rest)
		}
		for _, name := range f.Names {
			if matters(name.Name) {
				b.WriteString(name.Name + " " + rest)
			}
		}
	}
	return b.String()
}

// spellResults leaves out their names.
func spellResults(list *ast.FieldList) (text string) {
	if list == nil {
		return ""
	}
	for _, f := range list.List {
		text += strings.Repeat(spell(f.Type)+",", max(len(f.Names), 1))
	}
	return text
}
