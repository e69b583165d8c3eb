package pathtemplate

import (
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestOnlyPlaceholdersThatSpanSegmentsAreRewritten(t *testing.T) {
	plain, patterns := Parse("/{a=x/*}/{+b}/{c+}/{d=*}/{e}/{f:[0-9]+}")
	expect.Equal(t, plain, "/{a}/{b}/{c}/{d}/{e}/{f:[0-9]+}")
	expect.Equal(t, patterns, map[string]Pattern{"a": "x/*", "b": AnySegments, "c": AnySegments})
	expect.OK(t, Pattern("a/**/z").Check("a/b/c/z"))
	expect.Error(t, Pattern("a/**/z").Check("a/z"), "form a/**/z")
}

func FuzzParse(f *testing.F) {
	f.Add("/v1/{name=projects/*/files/**}:get", "projects/p/files/a/b")
	f.Fuzz(func(t *testing.T, path, value string) {
		plain, patterns := Parse(path)
		for name, pattern := range patterns {
			expect.Contains(t, plain, "{"+name+"}")
			if pattern.Check(value) == nil {
				expect.Lacks(t, "/"+value+"/", "//")
				expect.Equal(t, strings.Count(value, "/") >= strings.Count(strings.Trim(string(pattern), "/"), "/"), true)
			}
		}
	})
}
