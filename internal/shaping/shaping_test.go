package shaping

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		_ = flag.Set(name, value)
	}
	os.Exit(m.Run())
}

// tickets returns a list in the manner of a real API's.
func tickets(n int) string {
	var items []string
	for i := range n {
		items = append(items, fmt.Sprintf(`{"id":%d,"title":"Ticket %[1]d","state":"open","body":%q,"closed_at":null,"votes":0,"labels":[],"milestone":{},"due":"","assignee":null,`+
			`"url":"https://example.test/tickets/%[1]d","owner":{"id":7,"login":"ann","bio":%[3]q,"avatar":"https://example.test/a.png"}}`,
			i, strings.Repeat("word ", 20), strings.Repeat("life ", 30)))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func shape(t *testing.T, text string, r Request) (shaped, notes string) {
	t.Helper()
	shaped, all, ok := Result(text, r)
	expect.Equal(t, ok, true)
	return shaped, strings.Join(all, "\n")
}

func TestAResultLosesTheLeastThatMakesItFit(t *testing.T) {
	for _, step := range []struct {
		maxBytes    int
		has, lacks  string
		noteSays    string
		wantedItems int
	}{
		{20_000, `"closed_at":null`, "…", "", 30},
		{14_600, `"bio"`, `"closed_at"`, "Empty values", 30},
		{9000, `"owner":{"id":7,"login":"ann"}`, `"bio"`, "identifies them: owner", 30},
		{4000, `"state":"open"`, `"body"`, "Left out: ", 30},
		{1024, `{"id":0,"title":"Ticket 0"}`, `"state"`, "of its 30 items", 23},
	} {
		shaped, notes := shape(t, tickets(30), Request{MaxBytes: step.maxBytes, Advice: AskForFields})
		expect.Contains(t, shaped, step.has)
		expect.Lacks(t, shaped, step.lacks)
		expect.Contains(t, notes, step.noteSays)
		expect.Equal(t, len(jsontree.MustParse(shaped).Items), step.wantedItems)
	}
}

func TestWhatTellsAboutAListStays(t *testing.T) {
	shaped, _ := shape(t, `{"object":"list","data":`+tickets(200)+`,"has_more":true,"next":"https://example.test/?page=2"}`, Request{MaxBytes: 2048})
	expect.Contains(t, shaped, `"has_more":true`, `?page=2`, `"title":"Ticket 0"`)
}

func TestFieldsPassThroughLists(t *testing.T) {
	const text = `{"total":2,"a.b":1,"items":[{"id":1,"tags":[{"name":"x","color":"red"}],"owner":null},{"id":2,"tags":[],"owner":{"login":"ann","id":7}}]}`
	for fields, want := range map[string][2]string{
		"items.id,items.tags.name": {`{"items":[{"id":1,"tags":[{"name":"x"}]},{"id":2,"tags":[]}]}`, ""},
		"items[].owner.login":      {`{"items":[{"owner":null},{"owner":{"login":"ann"}}]}`, ""},
		"a.b,total":                {`{"total":2,"a.b":1}`, ""},
		"total,items.owner.name":   {`{"total":2,"items":[{"owner":null},{"owner":{}}]}`, `These "_fields" are not in the result: items.owner.name. It has: items.owner.login, items.owner.id.`},
		"id":                       {text, `These "_fields" are not in the result: id. It has: total, a.b, items.`},
	} {
		shaped, notes := shape(t, text, Request{MaxBytes: DefaultBytes, Fields: strings.Split(fields, ",")})
		expect.Equal(t, [2]string{shaped, notes}, want)
	}
	shaped, notes := shape(t, `[]`, Request{MaxBytes: DefaultBytes, Fields: []string{"id"}})
	expect.Equal(t, shaped+notes, "[]")
}

func TestChosenFieldsStayAndItemsGo(t *testing.T) {
	shaped, notes := shape(t, tickets(30), Request{MaxBytes: 2048, Fields: []string{"id", "body"}, DefaultFields: []string{"title"}, Advice: AskForFields})
	expect.Contains(t, shaped, `{"id":0,"body":"word`)
	expect.Contains(t, notes, "Only the first", "smaller page")
}

func TestFieldsAreReadAsModelsSendThem(t *testing.T) {
	for _, text := range []string{`["id","a.b"]`, `"id, a.b"`, `"[\"id\",\"a.b\"]"`} {
		expect.Equal(t, expect.Must(ReadFields(jsontree.MustParse(text))), []string{"id", "a.b"})
	}
	for _, text := range []string{`7`, `[7]`, `{"id":true}`, `"` + strings.Repeat("a,", 101) + `"`} {
		_, err := ReadFields(jsontree.MustParse(text))
		expect.Contains(t, fmt.Sprint(err), "expected")
	}
}

func anyJSON(t *rapid.T, depth int) *jsontree.Value {
	kind := rapid.IntRange(0, 5).Draw(t, "kind")
	if depth == 0 {
		kind %= 3
	}
	switch kind {
	case 0:
		return jsontree.MustParse(rapid.SampledFrom([]string{"null", "false", "0", "12345678901234567890.5"}).Draw(t, "scalar"))
	case 1, 2:
		return jsontree.NewString(strings.Repeat(rapid.SampledFrom([]string{"a", "é\n", "https://x"}).Draw(t, "text"), rapid.IntRange(0, 400).Draw(t, "length")))
	case 3:
		list := jsontree.NewArray()
		for range rapid.IntRange(0, 8).Draw(t, "items") {
			list.Items = append(list.Items, anyJSON(t, depth-1))
		}
		return list
	}
	object := jsontree.NewObject()
	for range rapid.IntRange(0, 6).Draw(t, "members") {
		object.Set(rapid.SampledFrom([]string{"id", "name", "state", "a", "a.b", "data", ""}).Draw(t, "key"), anyJSON(t, depth-1))
	}
	return object
}

// checkFits holds what is true of every shaped result.
func checkFits(t expect.T, text string, r Request) {
	shaped, notes, ok := Result(text, r)
	if !ok || shaped == text && notes == nil {
		return
	}
	_, err := jsontree.Parse(shaped)
	expect.OK(t, err)
	if size := len(strings.Join(append(notes, shaped), "\n")); size > r.MaxBytes {
		t.Errorf("%d bytes for a limit of %d", size, r.MaxBytes)
	}
	if r.Fields == nil && shaped != jsontree.MustParse(text).String() && notes == nil {
		t.Errorf("something was left out without a note")
	}
}

func TestAnyResultFitsAndStaysJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fields := rapid.SampledFrom([][]string{nil, nil, {"id", "data.name", "nothing"}}).Draw(t, "fields")
		checkFits(t, anyJSON(t, 4).String(), Request{MaxBytes: rapid.IntRange(MinBytes, 4096).Draw(t, "limit"), Fields: fields, Advice: AskForFields})
	})
}

func FuzzResult(f *testing.F) {
	f.Add(tickets(8), "")
	f.Add(`{"data":`+tickets(8)+`}`, "data.owner.login,x")
	f.Fuzz(func(t *testing.T, text, asked string) {
		fields, _ := ReadFields(jsontree.NewString(asked))
		checkFits(t, text, Request{MaxBytes: MinBytes, Fields: fields, Advice: AskForFields})
	})
}

// layered returns a schema of types that each hold several of the next.
func layered(layers, width int) *jsontree.Value {
	var defs []string
	for layer := range layers {
		properties := []string{fmt.Sprintf(`"name":{"type":"string","description":"Layer %d. %s"}`, layer, strings.Repeat("Words. ", 60))}
		for i := 0; i < width && layer+1 < layers; i++ {
			properties = append(properties, fmt.Sprintf(`"part%d":{"$ref":"#/$defs/L%d"}`, i, layer+1))
		}
		defs = append(defs, fmt.Sprintf(`"L%d":{"type":"object","additionalProperties":false,"properties":{%s}}`, layer, strings.Join(properties, ",")))
	}
	return jsontree.MustParse(`{"$ref":"#/$defs/L0","$defs":{` + strings.Join(defs, ",") + `}}`)
}

func TestASchemaLosesDeepDescriptionsAndThenDeepStructure(t *testing.T) {
	small := layered(2, 2)
	expect.Equal(t, Schema(small) == small, true)

	wordy := Schema(layered(4, 4))
	expect.Contains(t, wordy.String(), "Layer 0.", "Layer 2.")
	expect.Lacks(t, wordy.String(), "Layer 3.")
	expect.Equal(t, wordy.At("properties", "part0", "properties", "part0", "properties", "part0", "properties", "name").String(), `{"type":"string"}`)

	deep := Schema(layered(40, 4))
	expect.Equal(t, len(deep.String()) <= maxSchemaBytes, true)
	value := jsontree.MustParse(strings.Repeat(`{"part1":`, 30) + `{"name":"x"}` + strings.Repeat("}", 30))
	expect.OK(t, expect.Must(jsonschema.Compile(deep)).Root.Validate(value.Any()))
}

func BenchmarkResult(b *testing.B) {
	for _, items := range []int{100, 1000, 10_000} {
		text := tickets(items)
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Result(text, Request{MaxBytes: DefaultBytes})
			}
		})
	}
}
