package search_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/search"
)

func shop(t *testing.T) *helve.Registry {
	return corpus.Registry(t, []helve.Definition{
		{Name: "listCustomerOrders", Description: "Lists what was bought.", Risk: helve.R1},
		{Name: "refund_payment", Description: "Gives money back.", Risk: helve.R3, Metadata: helve.Metadata{"owner": map[string]string{"team": "treasury"}}},
		{Name: "ship", Description: "Sends a parcel.", Risk: helve.R1, InputSchema: []byte(`{"type":"object","properties":{"postalCode":{"type":"integer"},"by":{"enum":["zeppelin","van"]}}}`)},
		{Name: "tianqi", Description: "查询城市的天气预报"},
		{Name: "kehu", Description: "查询CRM客户列表"},
		{Name: "table", Description: "Réserver une table au café de Łódź."},
		{Name: "turn_on", Description: "Switches a lamp."},
		{Name: "turn_off", Description: "Switches a lamp.", Metadata: helve.Metadata{"priority": 4}},
		{Name: "followup", Description: "Reminds."},
	})
}

func find(t *testing.T, index *search.Index, query string) (names []string) {
	for _, def := range expect.Must(index.Find(t.Context(), query, 5)) {
		names = append(names, def.Name)
	}
	return names
}

func TestTheBestMatchComesFirst(t *testing.T) {
	index := search.New(shop(t), search.WithSynonyms("client", "customers"))
	for query, want := range map[string]string{
		"ordering": "listCustomerOrders", "clients": "listCustomerOrders", "custmoer": "listCustomerOrders",
		"refnd": "refund_payment", "treasury": "refund_payment", "postal code": "ship", "zeppelins": "ship",
		"明天天气怎么样": "tianqi", "客户": "kehu", "crm": "kehu", "reserver cafe": "table", "LODZ": "table", "cafe\u0301": "table",
		"lamp": "turn_on", "lamp off": "turn_off", "turn_off": "turn_off", "follow up": "followup",
	} {
		if got := find(t, index, query); len(got) == 0 || got[0] != want {
			t.Errorf("%q finds %s, want %s first", query, got, want)
		}
	}
	expect.Equal(t, append(find(t, index, "xylophone"), find(t, index, " ")...), nil)
}

func TestItFollowsChangesAndViews(t *testing.T) {
	reg := shop(t)
	index := search.New(helve.Filter(reg, func(_ context.Context, def helve.Definition) bool { return def.Name != "turn_on" }))
	expect.Equal(t, expect.Must(index.Find(t.Context(), "lamp", 1))[0].Name, "turn_off")
	expect.OK(t, reg.Replace([]string{"turn_off"}, expect.Must(helve.New(helve.Definition{Name: "dim_lamp"}, func(context.Context, json.RawMessage) (any, error) { return nil, nil }))))
	expect.Equal(t, find(t, index, "lamp"), []string{"dim_lamp"})
}

func TestBadRequestsAreErrors(t *testing.T) {
	_, err := search.New(shop(t)).Find(t.Context(), "x", 0)
	expect.Error(t, err, "at least 1")
	_, err = search.New(shop(t)).Find(t.Context(), strings.Repeat("x ", 1<<20), 1)
	expect.Error(t, err, "the limit is 16384")
}

func TestRecallOnTheCorpus(t *testing.T) {
	reg, queries := corpus.Registry(t, corpus.Definitions(t)), corpus.Queries(t)
	index := search.New(reg)
	var at1, at5 float64
	for _, q := range queries {
		if place := slices.Index(find(t, index, q.Query), q.Tool); place >= 0 {
			at5 += 100 / float64(len(queries))
			at1 += float64(1-min(place, 1)) * 100 / float64(len(queries))
		}
	}
	t.Logf("recall@1 %.1f%%, recall@5 %.1f%%", at1, at5)
	t.Logf("the list is %d bytes, and %d when disclosed", len(expect.Text(reg.Definitions(t.Context()))), len(expect.Text(index.Disclose().Definitions(t.Context()))))
	if at1 < 77 || at5 < 94 {
		t.Error("want at least 77% and 94%")
	}
}

// BenchmarkIndex repeats the corpus under new names. Each copy also gets words of
// its own, so that the vocabulary grows as it would in a real catalog.
func BenchmarkIndex(b *testing.B) {
	definitions, queries := corpus.Definitions(b), corpus.Queries(b)
	for _, n := range []int{1000, 10_000} {
		many := make([]helve.Definition, n)
		for i := range many {
			many[i] = definitions[i%len(definitions)]
			word := strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(1_000_000+i*7919))
			many[i].Name, many[i].Description = fmt.Sprintf("%.50s_%d", many[i].Name, i), many[i].Description+" "+word
		}
		reg := corpus.Registry(b, many)
		b.Run(fmt.Sprint("build/", n), func(b *testing.B) {
			for b.Loop() {
				expect.Must(search.New(reg).Find(b.Context(), "x", 1))
			}
		})
		b.Run(fmt.Sprint("find/", n), func(b *testing.B) {
			index := search.New(reg)
			expect.Must(index.Find(b.Context(), "x", 1))
			for i := 0; b.Loop(); i++ {
				expect.Must(index.Find(b.Context(), queries[i%len(queries)].Query, 5))
			}
		})
	}
}

func FuzzFind(f *testing.F) {
	f.Add("查询CRM客户 café", "listIDs\xff\u0301")
	f.Fuzz(func(t *testing.T, description, query string) {
		index := search.New(corpus.Registry(t, []helve.Definition{{Name: "only", Description: description}}))
		_, _ = index.Find(t.Context(), query, 1)
		expect.Equal(t, find(t, index, "only"), []string{"only"})
	})
}

func TestALongListGoesOnInTheSameOrder(t *testing.T) {
	var definitions []helve.Definition
	for i := range 40 {
		definitions = append(definitions, helve.Definition{Name: fmt.Sprintf("t%02d", i), Description: "lamp" + strings.Repeat(" and more", i/3)})
	}
	for i, def := range expect.Must(search.New(corpus.Registry(t, definitions)).Find(t.Context(), "lamp", 100)) {
		expect.Equal(t, def.Name, definitions[i].Name)
	}
}
