package shape

import (
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestParseTag(t *testing.T) {
	for tag, want := range map[string]Constraints{
		"min=1, max=2,optional":              {"min": "1", "max": "2", "optional": ""},
		"enum=a|b,pattern=^[a,b]{1,2}$":      {"enum": "a|b", "pattern": "^[a,b]{1,2}$"},
		"description='It's big, too',secret": {"description": "It's big, too", "secret": ""},
		`default={"a":[1,2]},min=1`:          {"default": `{"a":[1,2]}`, "min": "1"},
	} {
		expect.Equal(t, expect.Must(ParseTag(tag)), want)
	}
	for tag, want := range map[string]string{
		"mni=1": `did you mean "min"`, "min": "needs a value", "secret=yes": "is a flag", "min=1,min=2": "twice",
		"pattern=a,max=1": "move max before it", "default='open": "no closing quote",
	} {
		_, err := ParseTag(tag)
		expect.Error(t, err, want)
	}
}

func FuzzParseTagInventsNothing(f *testing.F) {
	f.Add("min=1,default='a,b',enum=[1,2],pattern=x,y")
	f.Fuzz(func(t *testing.T, tag string) {
		constraints, _ := ParseTag(tag)
		for key, value := range constraints {
			if !isConstraint(key) || !strings.Contains(tag, key) || !strings.Contains(tag, value) {
				t.Errorf("%q gave %s=%s", tag, key, value)
			}
		}
	})
}
