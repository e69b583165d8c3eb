package helve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func described(name string, risk helve.Risk, metadata string) helve.Tool {
	def := helve.Definition{Name: name, Risk: risk}
	if err := json.Unmarshal([]byte(metadata), &def.Metadata); err != nil {
		panic(err)
	}
	return named(def)
}

var catalog = []helve.Tool{
	described("list_a", helve.R1, `{"category":"crm","priority":10,"tags":["x","y"],"ui":{"kind":"wide card"},"cost":9,"since":"2026-01-01"}`),
	described("list_b", helve.R2, `{"category":"hr","priority":7,"tags":["y"],"app.io/beta":true,"cost":10.0,"steps":[{"n":1},{"n":2}]}`),
	described("drop_c", helve.Unrated, `{"category":"crm","cost":"high"}`),
}

func ExampleSelect() {
	reg := helve.NewRegistry()
	_ = reg.Add(catalog...)

	reads, err := helve.Select(reg, "category=crm,priority>=7,risk<=R1")
	mine := helve.Filter(reads, func(ctx context.Context, def helve.Definition) bool {
		p, _ := helve.PrincipalFrom(ctx)
		return slices.Contains(p.Roles, def.Metadata.Category())
	})

	ctx := helve.WithPrincipal(context.Background(), helve.Principal{ID: "u17", Roles: []string{"crm"}})
	fmt.Println(err, names(mine.Definitions(ctx)), names(mine.Definitions(context.Background())))
	// Output: <nil> [list_a] []
}

func TestSelectorsPick(t *testing.T) {
	for selector, want := range map[string]string{
		"": "abc", " category = crm , priority >= 7 ": "a", "priority<7": "c", "priority=10": "a", "category!=crm": "b", "type!=x": "abc",
		"name=list_*": "ab", "name!=*_[ab]": "c", "name in (drop_?, list_b)": "bc", "tags=y": "ab", "tags!=x": "bc", "tags in(x,z)": "a",
		"risk=R3": "c", "risk<=r2": "ab", "risk in (R1,R3)": "ac", "ui": "a", "!ui.kind": "bc", `ui.kind="wide card"`: "a", "ui.kind=wide card": "a",
		"app.io/beta=true": "b", "cost>9": "b", "cost=10": "b", "cost<1e999999999": "", "steps.n=2": "b", "since>2025-12-31": "a", "index": "",
	} {
		got := ""
		for _, name := range names(expect.Must(helve.Select(registry(t, catalog...), selector)).Definitions(t.Context())) {
			got += name[5:]
		}
		if got != want {
			t.Errorf("%q picks %q, want %q", selector, got, want)
		}
	}
}

func TestAMalformedSelectorPointsAtThePlace(t *testing.T) {
	for selector, column := range map[string]int{
		"category=": 10, "=crm": 1, "a=1,,b": 5, "a=1,": 5, "priority>high": 10, "risk<R9": 6, "a in (1": 8, "a in ()": 7, "a in 1": 6, "a b": 3,
		"a==1": 3, "!a=1": 3, "é=1 b=2": 6, `a="x`: 3, "name=[": 6, "tags>1": 5, "a=1 && b": 5, "a='x'": 3,
	} {
		_, err := helve.Select(helve.NewRegistry(), selector)
		expect.Error(t, err, fmt.Sprintf("column %d:", column), "\t"+selector+"\n\t"+strings.Repeat(" ", column-1)+"^")
	}
}

func FuzzSelect(f *testing.F) {
	f.Add(`name=l*,a.b in (1,"x"),!c,risk>=R2`)
	reg := registry(f, catalog...)
	f.Fuzz(func(t *testing.T, selector string) {
		if view, err := helve.Select(reg, selector); err == nil {
			_, found := view.Lookup(t.Context(), "list_a")
			expect.Equal(t, found, slices.Contains(names(view.Definitions(t.Context())), "list_a"))
		}
	})
}

func TestAHiddenToolIsNeitherRunNorNamedButItsCallIsObserved(t *testing.T) {
	var seen []string
	reg := helve.NewRegistry(helve.WithObserver(func(_ context.Context, r helve.Report) {
		seen = append(seen, r.Request.Call().Name+" "+string(code(r.Result)))
	}))
	view := expect.Must(helve.Select(expect.Must(helve.Prefix(expect.Must(helve.Select(reg, "category=crm")), "my_")), "name=my_l*"))
	_, changed := view.Catalog()
	expect.OK(t, reg.Add(catalog...))
	<-changed
	expect.Equal(t, call(t, view, "my_list_a", "").Text(), "list_a")
	for _, name := range []string{"my_list_b", "my_drop_c", "list_a"} {
		expect.Equal(t, code(call(t, view, name, "")), helve.CodeUnknownTool)
	}
	expect.Lacks(t, call(t, view, "my_drop_cc", "").Text(), `drop_c"`)
	expect.Contains(t, call(t, view, "my_list_bb", "").Text(), `did you mean "my_list_a"`)
	expect.Equal(t, seen[:3], []string{"list_a ", "my_list_b unknown_tool", "my_drop_c unknown_tool"})
}

// wrapper is a toolset of a user's, which notes the calls that it passes on.
type wrapper struct {
	helve.Toolset
	passed []string
}

func (w *wrapper) Call(ctx context.Context, call helve.Call) helve.Result {
	w.passed = append(w.passed, call.Name)
	return w.Toolset.Call(ctx, call)
}

func TestARefusalIsObservedWithoutPassingThroughAWrapper(t *testing.T) {
	var seen []string
	reg := helve.NewRegistry(helve.WithObserver(func(_ context.Context, report helve.Report) {
		seen = append(seen, report.Request.Call().Name+" "+string(code(report.Result)))
	}))
	expect.OK(t, reg.Add(catalog...))
	between := &wrapper{Toolset: reg}
	view := expect.Must(helve.Select(between, "name=list_a"))

	call(t, view, "drop_c", "")
	call(t, view, "list_a", "")
	expect.Equal(t, seen, []string{"drop_c unknown_tool", "list_a "})
	expect.Equal(t, between.passed, []string{"list_a"})
}

func TestAToolReplacedOnTheWayStaysHidden(t *testing.T) {
	reg := registry(t, described("t", helve.R1, `{}`))
	reads := helve.Filter(&wrapper{Toolset: reg}, func(_ context.Context, def helve.Definition) bool {
		expect.OK(t, reg.Replace([]string{"t"}, described("t", helve.R2, `{}`)))
		return def.Risk.IsRead()
	})
	expect.Equal(t, code(call(t, reads, "t", "")), helve.CodeUnknownTool)
}

func TestAViewDoesNotBindTheCallsThatAToolMakes(t *testing.T) {
	reg := registry(t, catalog...)
	expect.OK(t, reg.Add(action(helve.Definition{Name: "outer"}, func(ctx context.Context) (any, error) {
		return reg.Call(ctx, helve.Call{Name: "list_b"}).Text(), nil
	})))
	expect.Equal(t, call(t, expect.Must(helve.Select(reg, "name=outer")), "outer", "").Text(), "list_b")
}

func TestAPrefixShortensLongNames(t *testing.T) {
	long := strings.Repeat("n", 63)
	view := expect.Must(helve.Prefix(registry(t, named(helve.Definition{Name: long + "1"}), named(helve.Definition{Name: long + "2"})), "crm_"))
	var ran []string
	for _, name := range names(view.Definitions(t.Context())) {
		expect.Equal(t, len(name), 64)
		ran = append(ran, call(t, view, name, "").Text())
	}
	expect.Equal(t, slices.Sorted(slices.Values(ran)), []string{long + "1", long + "2"})
	_, err := helve.Prefix(view, "9 ")
	expect.Error(t, err, "prefix")
}
