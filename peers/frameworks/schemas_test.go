package frameworks

import (
	"slices"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/apitest"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/sample"
	"github.com/helve/helve/provider"
)

// offerAll checks that the model server accepts what each framework makes of the definitions.
func offerAll(t *testing.T, definitions []helve.Definition) {
	for name, run := range map[string]agent{"eino": runEino, "fantasy": runFantasy, "langchaingo": runLangChain, "mcp-go": runMCPGo} {
		t.Run(name, func(t *testing.T) {
			for some := range slices.Chunk(definitions, 100) {
				model := apitest.Serve(t)
				functions := expect.Must(provider.Functions(t.Context(), corpus.Registry(t, some)))
				_, err := run(t.Context(), model.URL, functions)
				if err != nil {
					t.Fatal(err)
				}
				expect.Equal(t, len(model.Last().Get("tools").List()), len(some))
			}
		})
	}
}

func TestAwkwardSchemasAreAccepted(t *testing.T) {
	var definitions []helve.Definition
	for _, m := range sample.Awkward() {
		definitions = append(definitions, helve.Definition{Name: m.Key, InputSchema: m.Value.Append(nil)})
	}
	offerAll(t, definitions)
}

func TestEveryCorpusToolIsAccepted(t *testing.T) { offerAll(t, corpus.Definitions(t)) }
