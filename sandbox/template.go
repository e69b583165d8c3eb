package sandbox

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
)

// A template is the program and its arguments, with placeholders.
type template []word

// A word is one argument: text[0], the value of names[0], text[1], and so on.
type word struct {
	text, names []string
	// operand says that the word follows "--", so the program takes no option from it.
	operand bool
}

const namePattern = `[A-Za-z_][A-Za-z0-9_-]*`

var braces = regexp.MustCompile(`\{\{|\}\}|\{` + namePattern + `\}|[{}]`)

func parseTemplate(run []string) (template, error) {
	if len(run) == 0 || run[0] == "" {
		return nil, errors.New("there is no program to run")
	}
	var t template
	operand := false
	for i, source := range run {
		w, err := parseWord(source)
		switch {
		case err != nil:
			return nil, fmt.Errorf("in %q: %w", source, err)
		case len(w.names) == 0:
			// A fixed word after "--" may name another program, with options of its own.
			operand = source == "--"
		case i == 0:
			return nil, fmt.Errorf("in %q: a value cannot choose the program", source)
		case !operand && w.opensOption():
			return nil, fmt.Errorf("in %q: a value would choose the option; write --name={value}", source)
		}
		w.operand = operand
		t = append(t, w)
	}
	return t, nil
}

func parseWord(source string) (word, error) {
	if strings.Contains(source, "\x00") {
		return word{}, errors.New("an argument cannot hold NUL")
	}
	var w word
	text, end := "", 0
	for _, at := range braces.FindAllStringIndex(source, -1) {
		text += source[end:at[0]]
		end = at[1]
		switch token := source[at[0]:at[1]]; token {
		case "{{", "}}":
			text += token[:1]
		case "{", "}":
			return word{}, fmt.Errorf("%s is not part of a {name}; write %[1]s%[1]s for the brace itself", token)
		default:
			w.text = append(w.text, text)
			w.names = append(w.names, token[1:len(token)-1])
			text = ""
		}
	}
	w.text = append(w.text, text+source[end:])
	return w, nil
}

// opensOption reports whether the first value would be part of an option's name.
func (w word) opensOption() bool {
	return w.text[0] == "-" || strings.HasPrefix(w.text[0], "--") && !strings.Contains(w.text[0], "=")
}

// isBare reports whether the word is one placeholder and nothing else.
func (w word) isBare() bool { return slices.Equal(w.text, []string{"", ""}) }

// expand returns the arguments for a call, or what is wrong with its values.
func (t template) expand(args *jsontree.Value) (argv []string, problems []helve.Problem) {
	for _, w := range t {
		if w.isBare() && args.Get(w.names[0]).Is(jsontree.Array) {
			for i, item := range args.Get(w.names[0]).Items {
				arg, problem := w.fill(func(string) *jsontree.Value { return item })
				argv = append(argv, arg)
				if problem != nil {
					problems = append(problems, helve.Problem{Path: fmt.Sprintf("%s/%d", problem.Path, i), Message: problem.Message})
				}
			}
			continue
		}
		arg, problem := w.fill(args.Get)
		argv = append(argv, arg)
		if problem != nil {
			problems = append(problems, *problem)
		}
	}
	return argv, problems
}

// maxArgBytes is the longest argument that Linux passes to a program.
const maxArgBytes = 128<<10 - 1

func (w word) fill(valueOf func(name string) *jsontree.Value) (string, *helve.Problem) {
	refuse := func(name, message string) (string, *helve.Problem) {
		return "", &helve.Problem{Path: "/" + name, Message: message}
	}
	arg := w.text[0]
	for i, name := range w.names {
		value := valueOf(name)
		if !value.IsScalar() {
			return refuse(name, "must be a string, a number or a boolean")
		}
		first := arg == ""
		arg += value.Text + w.text[i+1]
		switch {
		case strings.Contains(value.Text, "\x00"):
			return refuse(name, "cannot hold a NUL character")
		case len(arg) > maxArgBytes:
			return refuse(name, "is too long: an argument must be under 128 KiB")
		case w.operand: // after "--", so it cannot be read as an option
		case first && strings.HasPrefix(arg, "-"):
			return refuse(name, `would make an argument that starts with "-", which is read as an option; for a file, write ./-name`)
		case value.Text == "" && strings.HasPrefix(arg, "-") && !strings.Contains(w.text[0], "="):
			return refuse(name, "cannot be empty, or its option would take the next argument")
		}
	}
	return arg, nil
}
