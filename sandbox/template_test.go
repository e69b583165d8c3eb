package sandbox

import (
	"strings"
	"testing"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestValuesStayArguments(t *testing.T) {
	for _, c := range []struct{ name, run, args, want, problem string }{
		{"shell syntax is text", "p {a}", `{"a":"x; $(y) *"}`, "p|x; $(y) *", ""},
		{"a value is not a template", "p {a}", `{"a":"{a}"}`, "p|{a}", ""},
		{"an empty value is kept", "p {a} z", `{"a":""}`, "p||z", ""},
		{"numbers keep their digits", "p -n{a} {b}", `{"a":9007199254740993,"b":true}`, "p|-n9007199254740993|true", ""},
		{"doubled braces are literal", "p {{}} {{{a}}}", `{"a":"x"}`, "p|{}|{x}", ""},
		{"a list gives an argument each", "p {a} z", `{"a":["x y",2]}`, "p|x y|2|z", ""},
		{"an empty list gives none", "p {a} z", `{"a":[]}`, "p|z", ""},
		{"a dash inside an argument", "p --name={a}", `{"a":"-x"}`, "p|--name=-x", ""},
		{"dashes after the separator", "p -- {a} {b}", `{"a":"-x","b":["--y"]}`, "p|--|-x|--y", ""},
		{"a dash before the separator", "p {a} --", `{"a":"-x"}`, "", "/a"},
		{"a dash for a second program", "env -- p {a}", `{"a":"-x"}`, "", "/a"},
		{"a separator as a value", "p {a}", `{"a":"--"}`, "", "/a"},
		{"a negative number", "p {a}", `{"a":-5}`, "", "/a"},
		{"a dash in a list", "p {a}", `{"a":["x","-y"]}`, "", "/a/1"},
		{"a dash after an empty value", "p {a}{b}", `{"a":"","b":"-x"}`, "", "/b"},
		{"an empty value that bares a dash", "p {a}-{b}", `{"a":"","b":"x"}`, "", "/a"},
		{"an empty value that bares an option", "p -o{a} z", `{"a":""}`, "", "/a"},
		{"NUL", "p -- {a}", `{"a":"x\u0000y"}`, "", "/a"},
		{"null", "p {a}", `{"a":null}`, "", "/a"},
		{"a list inside an argument", "p x{a}", `{"a":["y"]}`, "", "/a"},
		{"too long", "p {a}", `{"a":"` + strings.Repeat("x", 128<<10) + `"}`, "", "/a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			argv, problems := expect.Must(parseTemplate(strings.Fields(c.run))).expand(jsontree.MustParse(c.args))
			var paths []string
			for _, p := range problems {
				paths = append(paths, p.Path)
			}
			expect.Equal(t, strings.Join(paths, " "), c.problem)
			if c.problem == "" {
				expect.Equal(t, strings.Join(argv, "|"), c.want)
			}
		})
	}
}

func FuzzAValueIsOneArgumentAndNoOption(f *testing.F) {
	for _, source := range []string{"{a}", "{a}{b}", "--x={a}", "{{{a}}}", "{a}-", "-n{a}", "{", "}}"} {
		f.Add(source, "-v")
		f.Add(source, "")
	}
	f.Fuzz(func(t *testing.T, source, value string) {
		if !strings.Contains(source, "\x00") {
			w, err := parseWord(strings.NewReplacer("{", "{{", "}", "}}").Replace(source))
			expect.OK(t, err)
			expect.Equal(t, w.text, []string{source})
		}
		template, err := parseTemplate([]string{"p", source})
		if err != nil {
			return
		}
		args := jsontree.NewObject()
		for _, name := range template[1].names {
			args.Set(name, jsontree.NewString(value))
		}
		argv, problems := template.expand(args)
		if len(problems) > 0 {
			return
		}
		if len(argv) != 2 || strings.Contains(argv[1], "\x00") || strings.HasPrefix(argv[1], "-") && source[0] != '-' {
			t.Fatalf("%q with %q gave %q", source, value, argv)
		}
	})
}
