package search_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
	"github.com/helve/helve/openapi"
	"github.com/helve/helve/search"
)

func TestRecallOnGitHub(t *testing.T) {
	checkRecall(t, nodetest.File(t, "@octokit/openapi/generated/api.github.com.json"), corpus.Searches(t, "github"))
}

func TestRecallOnStripe(t *testing.T) {
	checkRecall(t, corpus.API(t, "stripe.yaml"), corpus.Searches(t, "stripe"))
}

// checkRecall asks search_tools as a model would, and finds the right tool's place in each answer.
func checkRecall(t *testing.T, description string, searches []corpus.Search) {
	operations := expect.Must(openapi.Load(t.Context(), description, openapi.Options{})).Operations
	reg := helve.NewRegistry()
	expect.OK(t, reg.Add(expect.Must(endpoint.Service{BaseURL: "http://127.0.0.1:1"}.Tools(operations...))...))
	tools := search.New(reg).Disclose()

	var first, inFive, named, bytes int
	for _, s := range searches {
		text := helvetest.Call[string](t, tools, "search_tools", expect.Text(map[string]string{"query": s.Query}))
		bytes += len(text)
		place := slices.IndexFunc(readAnswer(t, text).names(), func(name string) bool { return slices.Contains(s.Tools, name) })
		if place == 0 {
			first++
		}
		if place >= 0 && place < 5 {
			inFive++
		}
		if place >= 0 {
			named++
		}
	}
	percent := func(n int) int { return 100 * n / len(searches) }
	t.Logf("%d tools: first %d%%, in five %d%%, named %d%%, %d bytes", len(operations), percent(first), percent(inFive), percent(named), bytes/len(searches))
	if percent(first) < 55 || percent(inFive) < 85 || percent(named) < 88 || bytes/len(searches) > 8000 {
		t.Error("want at least 55%, 85% and 88%, within 8,000 bytes")
	}
}

// answer is what a test needs of the result of search_tools.
type answer struct {
	Tools []struct {
		Name        string
		InputSchema json.RawMessage
		Partial     bool
	}
	More []struct{ Name, Summary string }
	Tags map[string]int
	Note string
}

func readAnswer(t *testing.T, text string) (a answer) {
	t.Helper()
	expect.OK(t, json.NewDecoder(strings.NewReader(text)).Decode(&a))
	return a
}

func (a answer) names() (names []string) {
	for _, tool := range a.Tools {
		names = append(names, tool.Name)
	}
	for _, tool := range a.More {
		names = append(names, tool.Name)
	}
	return names
}
