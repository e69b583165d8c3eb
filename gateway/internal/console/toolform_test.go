package console

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

const orderSchema = `{"type":"object","properties":{
	"at":{"type":"string","format":"date-time"},
	"note":{"anyOf":[{"type":"string"},{"type":"null"}]},
	"id":{"type":["string","integer"]},
	"tags":{"type":"array","items":{"type":"string"}},
	"address":{"type":"object","required":["city"],"properties":{"city":{"type":"string"},"zip":{"type":"integer"}}},
	"pay":{"oneOf":[
		{"type":"object","required":["kind"],"properties":{"kind":{"const":"card"},"number":{"type":"string"}}},
		{"type":"object","required":["kind"],"properties":{"kind":{"const":"cash"}}}]}}}`

// filledIn returns the form of a schema without secrets, as a query string fills it in.
func filledIn(schema, query string) *toolForm {
	return newToolForm(schemaOf([]byte(schema)).formLayout(), expect.Must(url.ParseQuery(query)), secretKeeper{})
}

func argumentsIn(t *testing.T, form *toolForm) string {
	t.Helper()
	arguments, ok := form.arguments()
	expect.Equal(t, ok, true)
	return string(arguments)
}

func TestWhatEachInputSends(t *testing.T) {
	for query, want := range map[string]string{
		"":                                   `{}`,
		"arg.at=2026-03-01T09:30":            `{"at":"2026-03-01T09:30:00Z"}`,
		"arg.at=2026-03-01T09:30:00%2B02:00": `{"at":"2026-03-01T09:30:00+02:00"}`,
		"arg.note=null":                      `{"note":"null"}`,
		"arg.note=a&null.arg.note=on":        `{"note":null}`,
		"empty.arg.tags=on":                  `{"tags":[]}`,
		"items.arg.tags=1&items.arg.tags=1&items.arg.tags=2&arg/tags/1=a": `{"tags":["a"]}`,
		"branch.arg.id=arg/id/0&arg/id/0=7&arg/id/1=8":                    `{"id":"7"}`,
		"branch.arg.id=arg/id/1&arg/id/0=7&arg/id/1=8":                    `{"id":8}`,
		"branch.arg.pay=arg/pay/1&arg/pay/0/number=4":                     `{"pay":{"kind":"cash"}}`,
		`arg.tags=["a"]&arg.address={"zip":1}&arg.id=x&arg.pay=`:          `{"id":"x","tags":["a"],"address":{"zip":1}}`,
		`json={"a": 1}`:        `{"a": 1}`,
		`json={"a": 1}&once=1`: `{}`,
	} {
		expect.Equal(t, argumentsIn(t, filledIn(orderSchema, query)), want)
	}
	_, ok := filledIn(orderSchema, "branch.arg.id=arg/id/0").arguments()
	expect.Equal(t, ok, false)
}

func TestArgumentsThatAreAChoice(t *testing.T) {
	const schema = `{"type":"object","properties":{"n":{"type":"integer"}},"oneOf":[
		{"properties":{"email":{"type":"string"}}},{"properties":{"phone":{"type":"string"}}}]}`
	expect.Equal(t, argumentsIn(t, filledIn(schema, "branch.arg=arg/1&arg/1/n=1&arg/1/phone=2&arg/0/email=3")), `{"n":1,"phone":"2"}`)
	expect.Equal(t, argumentsIn(t, filledIn(schema, "arg.n=1&arg.phone=2")), `{"n":1,"phone":"2"}`)

	const eitherRequired = `{"type":"object","properties":{"a":{},"b":{}},"anyOf":[{"required":["a"]},{"required":["b"]}]}`
	expect.Equal(t, filledIn(eitherRequired, "").Root.Kind, kindObject)
}

func TestAProblemGoesToTheInnermostInput(t *testing.T) {
	form := filledIn(orderSchema, "items.arg.tags=1&items.arg.tags=4&arg/tags/4=a&arg/address/zip=1&branch.arg.pay=arg/pay/0")
	argumentsIn(t, form)
	var problems []helve.Problem
	for _, path := range []string{"", "/other", "/tags/0", "/address/city", "/address/other", "/pay/number"} {
		problems = append(problems, helve.Problem{Path: path, Message: "wrong"})
	}
	expect.Equal(t, form.place(problems), problems[:2])
	placed := map[string]string{}
	for _, in := range form.byPointer {
		for _, problem := range in.Problems {
			placed[in.Name] += problem
		}
	}
	expect.Equal(t, placed, map[string]string{
		"arg/tags/4": "Wrong", "arg/address/city": "Wrong", "arg.address": "/address/other: wrong", "arg/pay/0/number": "Wrong",
	})
}

func TestRecursiveAndHugeFormsAreBounded(t *testing.T) {
	recursive := func(width int) string {
		properties := jsontree.NewObject()
		for i := range width {
			properties.Set(strconv.Itoa(i), jsontree.MustParse(`{"$ref":"#"}`))
		}
		return `{"type":"object","properties":` + properties.String() + `}`
	}
	for width, level := range map[int]int{1: maxLevels, 10: 2, 1000: 1} {
		form := filledIn(recursive(width), "")
		expect.Equal(t, []int{width, form.CutAt}, []int{width, level})
	}
	expect.Equal(t, argumentsIn(t, filledIn(recursive(10), `arg/3/4={"5":{}}`)), `{"3":{"4":{"5":{}}}}`)
	expect.Equal(t, filledIn(orderSchema, "").CutAt, 0)

	var items strings.Builder
	for i := range maxInputs + 1 {
		fmt.Fprintf(&items, "&items.arg.tags=%d", i+1)
	}
	form := filledIn(orderSchema, "add=arg.tags"+items.String())
	_, ok := form.arguments()
	expect.Equal(t, ok, false)
	expect.Equal(t, form.byPointer["/tags"].Problems, []string{formIsFull})
}

// sample is a random schema with a value of it, and a way to type that value into its input.
type sample struct {
	schema, value *jsontree.Value
	typeInto      func(in *input, sent url.Values)
}

func randomSample(random *rand.Rand, depth int) sample {
	texts := []string{"a", "a/b", "a~1b", "0", "1", "null", `"q"`, "x.y", "two\nlines", `back\n`, "é 日本", " "}
	leaf := func(schema string, value *jsontree.Value, typed string) sample {
		return sample{jsontree.MustParse(schema), value, func(in *input, sent url.Values) {
			sent.Set(in.Name, strings.ReplaceAll(typed, "\n", "\r\n"))
		}}
	}
	text := texts[random.IntN(len(texts))]
	kind := random.IntN(8)
	if depth == 0 {
		kind = random.IntN(4)
	}
	switch kind {
	case 0:
		return leaf(`{"type":"string"}`, jsontree.NewString(text), text)
	case 1:
		digits := strconv.FormatUint(random.Uint64(), 10)
		return leaf(`{"type":"integer"}`, jsontree.NewNumber(digits), digits)
	case 2:
		return leaf(`{"enum":[false,`+jsontree.Quote(text)+`]}`, jsontree.NewString(text), jsontree.Quote(text))
	case 3:
		return sample{jsontree.MustParse(`{"type":["number","null"]}`), jsontree.NewNull(), func(in *input, sent url.Values) {
			sent.Set("null."+in.Name, "on")
		}}
	case 4:
		item := randomSample(random, depth-1)
		schema := jsontree.MustParse(`{"type":"array"}`).Set("items", item.schema)
		return sample{schema, jsontree.NewArray(item.value, item.value), func(in *input, sent url.Values) {
			sent["items."+in.Name] = []string{"2", "5"}
			for _, inner := range in.Inner {
				item.typeInto(inner, sent)
			}
		}}
	case 5:
		taken, other := randomObject(random, depth-1, texts), randomObject(random, depth-1, texts)
		schema := jsontree.NewObject().Set("anyOf", jsontree.NewArray(other.schema, taken.schema))
		return sample{schema, taken.value, func(in *input, sent url.Values) {
			sent.Set("branch."+in.Name, in.Inner[1].Name)
			other.typeInto(in.Inner[0], sent)
			taken.typeInto(in.Inner[1], sent)
		}}
	}
	return randomObject(random, depth-1, texts)
}

func randomObject(random *rand.Rand, depth int, keys []string) sample {
	properties, value := jsontree.NewObject(), jsontree.NewObject()
	var members []sample
	for _, i := range random.Perm(len(keys))[:1+random.IntN(3)] {
		member := randomSample(random, depth)
		members = append(members, member)
		properties.Set(keys[i], member.schema)
		value.Set(keys[i], member.value)
	}
	schema := jsontree.MustParse(`{"type":"object"}`).Set("properties", properties)
	return sample{schema, value, func(in *input, sent url.Values) {
		for i, member := range members {
			member.typeInto(in.Inner[i], sent)
		}
	}}
}

func TestAnyValueTypedIntoItsFormIsSentAsItIs(t *testing.T) {
	const depth = 3
	for seed := range uint64(300) {
		s := randomObject(rand.New(rand.NewPCG(seed, 1)), depth, []string{"a", "a/0", "a/2", ""}) //nolint:gosec // it must repeat
		sent := url.Values{}
		for range depth + 1 { // each drawing shows the items of one more level
			s.typeInto(filledIn(s.schema.String(), sent.Encode()).Root, sent)
		}
		got := argumentsIn(t, filledIn(s.schema.String(), sent.Encode()))
		expect.Equal(t, []any{seed, got}, []any{seed, s.value.String()})
	}
}
