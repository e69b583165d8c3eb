package helve_test

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAddIsAllOrNone(t *testing.T) {
	a, b := named(helve.Definition{Name: "a"}), named(helve.Definition{Name: "b"})
	reg := registry(t, a)
	expect.Error(t, reg.Add(b, a), `"a"`, "taken")
	expect.Error(t, reg.Add(b, b), `"b"`, "taken")
	expect.Error(t, reg.Add(b, helve.Tool{}), "zero value")
	expect.Equal(t, names(reg.Definitions(t.Context())), []string{"a"})
}

func TestListsAreOrderedByPriorityThenName(t *testing.T) {
	reg := registry(t, named(helve.Definition{Name: "c"}), named(helve.Definition{Name: "a", Metadata: helve.Metadata{"priority": 4}}),
		named(helve.Definition{Name: "z", Metadata: helve.Metadata{"priority": 9}}), named(helve.Definition{Name: "b"}))
	expect.Equal(t, names(reg.Definitions(t.Context())), []string{"z", "b", "c", "a"})
}

func TestARegisteredDefinitionCannotBeChanged(t *testing.T) {
	ui := map[string]any{"kind": "card"}
	reg := registry(t, named(helve.Definition{Name: "a", Metadata: helve.Metadata{"ui": ui, "tags": []string{"x"}}}))
	before := expect.Text(reg.Definitions(t.Context()))
	ui["kind"] = "changed"
	def, _ := reg.Lookup(t.Context(), "a")
	def.Metadata["ui"].(map[string]any)["kind"], def.Metadata.Tags()[0], def.InputSchema[1] = "changed", "changed", '!'
	reg.Definitions(t.Context())[0].Metadata["new"] = true
	expect.Equal(t, expect.Text(reg.Definitions(t.Context())), before)
}

func TestHiddenToolsAreNeitherListedNorSuggested(t *testing.T) {
	tools := []helve.Tool{named(helve.Definition{Name: "preview", Experimental: true}), named(helve.Definition{Name: "wipe_disk", Risk: helve.R5})}
	reg := registry(t, tools...)
	expect.Equal(t, names(reg.Definitions(t.Context())), nil)
	expect.Equal(t, code(call(t, reg, "preview", "")), helve.CodeUnknownTool)
	expect.Equal(t, code(call(t, reg, "wipe_disk", "")), helve.CodeBlocked)
	expect.Lacks(t, call(t, reg, "previw", "").Text()+call(t, reg, "wipe_disc", "").Text(), "did you mean")

	optedIn := helve.NewRegistry(helve.WithExperimental())
	expect.OK(t, optedIn.Add(tools...))
	expect.Equal(t, names(optedIn.Definitions(t.Context())), []string{"preview"})
	expect.Equal(t, call(t, optedIn, "preview", "").Text(), "preview")
	expect.Contains(t, call(t, optedIn, "previw", "").Text(), `did you mean "preview"?`)
}

func TestCatalogAnnouncesChanges(t *testing.T) {
	reg := registry(t, named(helve.Definition{Name: "a"}))
	_, changed := reg.Catalog()
	isClosed := func() bool {
		select {
		case <-changed:
			return true
		default:
			return false
		}
	}
	reg.Remove("absent")
	expect.Equal(t, isClosed(), false)
	reg.Remove("a")
	expect.Equal(t, isClosed(), true)
}

func TestToolsComeAndGoWhileCallsRun(t *testing.T) {
	steady := named(helve.Definition{Name: "steady"})
	reg := registry(t, steady)
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Go(func() {
			name := "t" + strconv.Itoa(i)
			tool := named(helve.Definition{Name: name})
			for range 200 {
				expect.Equal(t, reg.Replace([]string{"steady"}, steady, tool), nil)
				expect.Equal(t, call(t, reg, name, "").Text()+call(t, reg, "steady", "").Text(), name+"steady")
				reg.Remove(name)
				reg.Definitions(t.Context())
			}
		})
	}
	wg.Wait()
	expect.Equal(t, names(reg.Definitions(t.Context())), []string{"steady"})
}

func BenchmarkAddOneByOne(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		tools := make([]helve.Tool, n)
		for i := range tools {
			tools[i] = named(helve.Definition{Name: "tool_" + strconv.Itoa(i)})
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				reg := helve.NewRegistry()
				for _, tool := range tools {
					if err := reg.Add(tool); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
