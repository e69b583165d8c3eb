package change

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

var sample = Values{
	Arguments: jsontree.MustParse(`{"id":7,"text":"{result.id}","a.b":true}`),
	Result:    jsontree.MustParse(`{"id":"x","tags":["p"]}`),
	Before:    jsontree.MustParse(`{"content":"old","key":"a [secret] b"}`),
}

func fill(template string) (*jsontree.Value, error) {
	return (&Template{Arguments: jsontree.MustParse(template)}).Fill(sample)
}

func TestTemplatesKeepTypesAndReadValuesAsText(t *testing.T) {
	for template, want := range map[string]string{
		`{"n":"{args.id}","s":"no. {args.id}"}`:         `{"n":7,"s":"no. 7"}`,
		`{"t":"{args.text}","u":"<{args.text}>"}`:       `{"t":"{result.id}","u":"<{result.id}>"}`,
		`{"l":["{result.tags}","{before.content}"]}`:    `{"l":[["p"],"old"]}`,
		`{"k":"{args.a.b}","gone":"{args.x}","b":"{}"}`: `{"k":true,"b":"{}"}`,
	} {
		expect.Equal(t, expect.Must(fill(template)).String(), want)
	}
	for template, want := range map[string]string{
		`{"a":"{result.nothing}"}`: "not in its result",
		`{"a":"x{result.tags}"}`:   "inside a text",
		`{"a":"{before.key}"}`:     "had a secret removed",
	} {
		_, err := fill(template)
		expect.Error(t, err, want)
	}
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"{args.id}", "a{before.content}{", "{result}", "{args..}", "{{args.text}}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		template := &Template{Arguments: jsontree.NewObject().Set("a", jsontree.NewString(text))}
		filled, err := template.Fill(sample)
		if template.Placeholders() == nil {
			expect.OK(t, err)
			expect.Equal(t, filled.Get("a").Str(), text)
		}
	})
}

func FuzzReceipt(f *testing.F) {
	f.Add(`{"id":1}`, `{"title":"old"}`)
	f.Add(`{"helve/change":{"own":2}}`, ``)
	f.Fuzz(func(t *testing.T, own, before string) {
		var r Receipt
		var err error
		if r.Own, err = jsontree.Parse(own); err != nil || strings.Count(own+before, "[")+strings.Count(own+before, "{") > 30 {
			t.Skip()
		}
		r.Before, _ = jsontree.Parse(before)
		back := expect.Must(ParseReceipt(r.Marshal()))
		expect.Equal(t, string(back.Marshal()), string(r.Marshal()))
		expect.Equal(t, back.Own.String(), r.Own.String())
	})
}

func TestAPreviewIsBoundedWhateverItHolds(t *testing.T) {
	huge := jsontree.AppendString(nil, strings.Repeat("\x01é", 50_000))
	p := Preview{Subject: string(huge), Note: string(huge)}
	for range 150 {
		p.Changes = append(p.Changes, Change{Path: string(huge), Before: huge, After: json.RawMessage("not JSON " + string(huge))})
	}
	p = p.bounded()
	expect.Contains(t, p.Note, "50 more fields")
	expect.Equal(t, len(expect.Must(json.Marshal(p))) < 256<<10, true)
}

func TestEqualGoesByMeaning(t *testing.T) {
	equal := func(a, b string) bool { return Equal(jsontree.MustParse(a), jsontree.MustParse(b)) }
	expect.Equal(t, equal(`{"a":1.0,"b":null,"c":[1]}`, `{"c":[1],"a":1}`), true)
	expect.Equal(t, equal(`9007199254740993`, `9007199254740992`), false)
	expect.Equal(t, equal(`{"a":1}`, `{"a":1,"b":0}`), false)
	expect.Equal(t, equal(`[1,2]`, `[2,1]`), false)
}

func TestASecretInAListOfAnotherLengthIsNotGuessed(t *testing.T) {
	masked := []byte(`{"keys":["[secret]","[secret]"]}`)
	actual := []byte(`{"keys":["a","b"]}`)
	expect.JSON(t, KeepSecrets([]byte(`{"keys":["[secret]","c"]}`), masked, actual), `{"keys":["a","c"]}`)
	shorter := jsontree.MustParse(string(KeepSecrets([]byte(`{"keys":["[secret]"]}`), masked, actual)))
	expect.Equal(t, HasMask(shorter, shorter), true)
}

func TestASecretStaysOnlyInAListItemThatIsUnchanged(t *testing.T) {
	masked := []byte(`{"hooks":[{"url":"A","key":"[secret]"},{"url":"B","key":"[secret]"}]}`)
	actual := []byte(`{"hooks":[{"url":"A","key":"keyA"},{"url":"B","key":"keyB"}]}`)
	for _, edited := range []string{
		`{"hooks":[{"url":"B","key":"[secret]"},{"url":"C","key":"keyC"}]}`,
		`{"hooks":[{"url":"B","key":"[secret]"},{"url":"A","key":"[secret]"}]}`,
		`{"hooks":[{"url":"A","key":"[secret]","via":"C"},{"url":"B","key":"new"}]}`,
	} {
		expect.JSON(t, KeepSecrets([]byte(edited), masked, actual), edited)
	}
	kept := KeepSecrets([]byte(`{"hooks":[{"key":"[secret]","url":"A"},{"url":"C","key":"keyC"}]}`), masked, actual)
	expect.JSON(t, kept, `{"hooks":[{"url":"A","key":"keyA"},{"url":"C","key":"keyC"}]}`)
}
