package console

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
)

// arguments returns what the form holds. If an input that would be sent has a flaw, it shows
// that there and reports false.
func (form *toolForm) arguments() (_ json.RawMessage, ok bool) {
	form.byPointer = map[string]*input{}
	if form.IsJSON {
		form.holdBackFor(form.JSON)
		return json.RawMessage(cmp.Or(form.JSON.typed, "{}")), !form.IsHeldBack
	}
	value := cmp.Or(form.valueOf(form.Root, ""), jsontree.NewObject())
	return value.Append(nil), !form.IsHeldBack
}

func (form *toolForm) holdBackFor(in *input) {
	if in.flaw != "" {
		in.Problems = append(in.Problems, in.flaw)
		form.IsHeldBack = true
	}
}

// valueOf returns the value of an input that lies at a JSON Pointer, or nil to leave it out.
// A required object or list is sent even if it is blank, so that its problems name what it lacks.
func (form *toolForm) valueOf(in *input, pointer string) *jsontree.Value {
	form.byPointer[pointer] = in
	if in.IsNull {
		return jsontree.NewNull()
	}
	if in.isBlank() && !in.Required {
		return nil
	}
	form.holdBackFor(in)
	switch in.Kind {
	case kindObject:
		object := jsontree.NewObject()
		for _, property := range in.Inner {
			if value := form.valueOf(property, pointer+jsontree.Pointer(property.key)); value != nil {
				object.Set(property.key, value)
			}
		}
		return object
	case kindList:
		list := jsontree.NewArray()
		for _, item := range in.Inner {
			if item.isBlank() {
				continue
			}
			if value := form.valueOf(item, pointer+"/"+strconv.Itoa(len(list.Items))); value != nil {
				list.Items = append(list.Items, value)
			}
		}
		return list
	case kindChoice:
		return form.valueOfChoice(in, pointer)
	}
	return in.leafValue()
}

func (form *toolForm) valueOfChoice(choice *input, pointer string) *jsontree.Value {
	if !choice.HasChoice() {
		return nil
	}
	value := form.valueOf(choice.chosen(), pointer)
	if value == nil && choice.chosen().flaw == "" { // or the choice would be dropped without a word
		choice.chosen().flaw = "Give a value for this choice."
		form.holdBackFor(choice.chosen())
	}
	return value
}

// place shows each problem at the innermost input that its path leads into. It returns the
// problems that belong to none.
func (form *toolForm) place(problems []helve.Problem) (unplaced []helve.Problem) {
	for _, problem := range problems {
		in, isExact := form.inputAt(problem.Path)
		switch {
		case in == nil:
			unplaced = append(unplaced, problem)
		case isExact:
			in.Problems = append(in.Problems, capital(problem.Message))
		default:
			in.Problems = append(in.Problems, problem.Path+": "+problem.Message)
		}
	}
	return unplaced
}

// inputAt returns the input of a JSON Pointer or of the nearest value around it, or nil.
func (form *toolForm) inputAt(pointer string) (_ *input, isExact bool) {
	if form.IsJSON {
		return form.JSON, pointer == ""
	}
	for around := pointer; strings.HasPrefix(around, "/"); around = around[:strings.LastIndex(around, "/")] {
		if in := form.byPointer[around]; in != nil {
			return in, around == pointer
		}
	}
	return nil, false
}
