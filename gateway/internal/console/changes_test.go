package console

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func printed(lines []diffLine) string {
	signs := map[lineKind]string{lineSame: " ", lineRemoved: "-", lineAdded: "+", lineFolded: "@", lineRemark: "!"}
	var all []string
	for _, line := range lines {
		if line.Differing != "" {
			line.Differing = "[" + line.Differing + "]"
		}
		all = append(all, signs[line.Kind]+line.Start+line.Differing+line.End)
	}
	return strings.Join(all, "|")
}

func TestADiffShowsTheLinesThatDiffer(t *testing.T) {
	for _, c := range [][3]string{
		{"a\nb\nc\n", "a\nc\nd\n", " a|-b| c|+d"},
		{"", "a\n", "+a"},
		{"a\n", "a", " a|-"},
		{"pay 10 now", "pay 99 now", "-pay [10 ]now|+pay [99 ]now"},
		{"1\n2\n3\n4\n5\n6", "1\n2\n3\n4\n5\n6\n7", "@3 unchanged lines| 4| 5| 6|+7"},
	} {
		expect.Equal(t, printed(diff(c[0], c[1])), c[2])
	}
}

func TestALongTextWithFewEditsIsCompared(t *testing.T) {
	var lines []string
	for i := range 1100 {
		lines = append(lines, strconv.Itoa(i))
	}
	before := strings.Join(lines, "\n")
	lines[500] = "changed"
	expect.Equal(t, printed(diff(before, "first\n"+strings.Join(lines, "\n")+"\nlast")),
		"+first| 0| 1| 2|@494 unchanged lines| 497| 498| 499|-[500]|+[changed]| 501| 502| 503|@593 unchanged lines| 1097| 1098| 1099|+last")
}

func TestADiffSaysWhenItDidNotCompare(t *testing.T) {
	x, y := strings.Repeat("x\n", maxEdits), strings.Repeat("y\n", maxEdits)
	lines := diff(x+y, y+x)
	expect.Equal(t, []any{lines[0].Kind, len(lines)}, []any{lineRemark, 1 + 4*maxEdits})
	expect.Equal(t, diff(x, y)[0].Kind, lineRemoved)
}

func TestNullIsNoLineOfADiff(t *testing.T) {
	rows := changeRows([]helve.Change{
		{Path: "/body", Before: []byte(`"a\nb"`), After: []byte(`null`)},
		{Path: "/body", Before: []byte(`null`), After: []byte(`"a\nb"`)},
	})
	expect.Equal(t, printed(rows[0].Diff), "-a|-b|!The field is cleared.")
	expect.Equal(t, printed(rows[1].Diff), "+a|+b")
}

func FuzzADiffHoldsBothTexts(f *testing.F) {
	f.Add("a b\nc\nd", "a x\nd\ne")
	f.Add("a\nb\nc\na\nb\nb\na", "c\nb\na\nb\na\nc")
	f.Fuzz(func(t *testing.T, a, b string) {
		lines := highlight(compareLines(splitLines(a), splitLines(b)))
		without := func(kind lineKind) string {
			var texts []string
			for _, line := range slices.DeleteFunc(slices.Clone(lines), func(l diffLine) bool { return l.Kind == kind || l.Kind == lineRemark }) {
				texts = append(texts, line.Start+line.Differing+line.End)
			}
			return strings.Join(texts, "\n")
		}
		expect.Equal(t, []string{without(lineAdded), without(lineRemoved)}, []string{a, b})
	})
}

func TestOnlyBase64OfTextIsDecoded(t *testing.T) {
	for encoded, want := range map[string]string{
		"aGk=": "hi", "aGVsbG8g\nd29ybGQ=\n": "hello world", "Pz8_Pj4-": "???>>>",
		"password": "", "open": "", "two words": "", "AAAAAAAA": "", "iVBORw0KGgo=": "",
	} {
		expect.Equal(t, decoded(encoded), want)
	}
	whole := base64.StdEncoding.EncodeToString([]byte("Grüße aus Zürich, und bis zum nächsten Mal"))
	for start := range 8 {
		expect.Contains(t, decodedPart("…\n"+whole[start:len(whole)-start]+"…"), "aus Zürich, und bis")
	}
}

func TestAChangeOfBase64IsComparedAsText(t *testing.T) {
	encode := func(text string) json.RawMessage { return expect.Must(json.Marshal([]byte(text))) }
	row := changeRows([]helve.Change{{Path: "/content", Before: encode("one\ntwo\n"), After: encode("one\ntwo\nthree\n")}})[0]
	expect.Equal(t, []any{row.IsDecoded, printed(row.Diff)}, []any{true, " one| two|+three"})
}
