package jsontree

import "testing"

// FuzzSkipValue holds that SkipValue ends where the parser does, and refuses what it refuses.
func FuzzSkipValue(f *testing.F) {
	for _, text := range []string{
		`{"a":[1,-2.5e3,"é\n\ud83d\ude00",true,false,null,{ }],"a":{"b" : [ ]}} x`,
		`[[[[[1]]]]]`, `[1,]`, `{"a"}`, `{"a":}`, `"\ud83d"`, "\"\xff\"", "\"\t\"", `01`, `1e9999`, `tru`, ``,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const depth = 4
		start := SkipSpace(text, 0)
		parser := Parser{MaxDepth: depth, ListDuplicates: true}
		_, want, err := parser.ParseAt(text, start)
		if err != nil {
			want = -1
		}
		if got := SkipValue(text, start, depth); got != want {
			t.Errorf("it skipped to %d, and the parser to %d (%v)", got, want, err)
		}
	})
}
