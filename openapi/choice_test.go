package openapi_test

import (
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

// withBody returns a description of one operation, "send". In its texts, @Name refers to a schema.
func withBody(body, schemas string) string {
	text := "openapi: 3.0.0\npaths: {/x: {post: {operationId: send, requestBody: {required: true, content: {application/json: {schema: " +
		body + "}}}}}}\ncomponents:\n  schemas:" + strings.ReplaceAll(schemas, "\n", "\n    ")
	return shortRef.ReplaceAllString(text, "{$$ref: '#/components/schemas/$1'}")
}

// sends checks that arguments arrive as the body, unchanged.
func sends(t *testing.T, tools *helve.Registry, args ...string) {
	t.Helper()
	for _, body := range args {
		expect.Equal(t, helvetest.Call[string](t, tools, "send", body), "/x application/json "+body)
	}
}

func refuses(t *testing.T, tools *helve.Registry, name, args string, parts ...string) {
	t.Helper()
	expect.Contains(t, helvetest.Fail(t, tools, name, args, helve.CodeInvalidArguments), parts...)
}

const pets = `
Pet: {type: object, discriminator: {propertyName: kind}, properties: {kind: {type: string}, name: {type: string}, friend: @Pet}}
Cat: {allOf: [@Pet, {required: [lives], properties: {lives: {type: integer}}}]}
Dog: {allOf: [@Pet, {properties: {bark: {type: boolean}}}]}
Pug: {allOf: [@Dog], properties: {snores: {type: boolean}}}`

func TestAParentIsAChoiceOfItsChildren(t *testing.T) {
	for name, schemas := range map[string]string{
		"recursive": pets,
		"plain":     strings.Replace(pets, ", friend: @Pet", "", 1),
		"listed":    strings.Replace(pets, "discriminator:", "oneOf: [@Cat, @Dog, @Pug], discriminator:", 1),
		"tangled":   strings.Replace(pets, "friend: @Pet", "friend: @Pet, owner: @E0", 1) + linkedEntities(40),
	} {
		t.Run(name, func(t *testing.T) {
			for body, around := range map[string]string{
				"@Pet":                      "%",
				"{properties: {pet: @Pet}}": `{"pet":%}`,
				"{properties: {pet: {description: d, nullable: true, allOf: [@Pet]}}}": `{"pet":%}`,
				"{properties: {pets: {type: array, items: @Pet}}}":                     `{"pets":[%]}`,
			} {
				tools := recorded(t, withBody(body, schemas))
				in := func(pet string) string { return strings.Replace(around, "%", pet, 1) }
				sends(t, tools, in(`{"kind":"Cat","name":"a","lives":9}`), in(`{"kind":"Dog","bark":true}`), in(`{"kind":"Pug","bark":true,"snores":true}`))
				if name != "plain" {
					sends(t, tools, in(`{"kind":"Dog","friend":{"kind":"Cat","lives":1,"friend":{"kind":"Pug","snores":true}}}`))
				}
				refuses(t, tools, "send", in(`{"bark":true}`), `/kind: missing required field; expected one of "Cat", "Dog", "Pug"`)
				refuses(t, tools, "send", in(`{"kind":"Fish"}`), "kind")
				refuses(t, tools, "send", in(`{"kind":"Cat"}`), "lives")
				refuses(t, tools, "send", in(`{"kind":"Dog","lives":9}`), "lives")
				message := helvetest.Fail(t, tools, "send", in(`{"kind":"Dog","lives":9}`), helve.CodeInvalidArguments)
				expect.Lacks(t, message, `did you mean "lives"`)
				def, _ := tools.Lookup(t.Context(), "send")
				expect.Lacks(t, string(def.InputSchema), "x-helve")
			}
		})
	}
}

func TestAChildCanBeSentByItself(t *testing.T) {
	tools := recorded(t, withBody("@Dog", pets))
	sends(t, tools, `{"bark":true,"friend":{"kind":"Cat","lives":1,"friend":{"kind":"Dog","bark":false}}}`)
	refuses(t, tools, "send", `{"lives":1}`, "/lives")
}

func TestATagIsSpelledAsTheDescriptionSays(t *testing.T) {
	for _, edit := range [][2]string{
		{"propertyName: kind", "propertyName: kind, mapping: {cat: '#/components/schemas/Cat', kitten: Cat}"},
		{"propertyName: kind", "propertyName: kind, mapping: {cat: Cat, gone: Nowhere}"},
		{"kind: {type: string}", "kind: {type: string, enum: [cat, dog, pug]}"},
		{"Cat: {", "Cat: {x-discriminator-value: cat, "},
	} {
		tools := recorded(t, withBody("@Pet", strings.Replace(pets, edit[0], edit[1], 1)))
		sends(t, tools, `{"kind":"cat","lives":9}`)
		refuses(t, tools, "send", `{"kind":"cat","lives":9,"bark":true}`, "bark")
	}
}

func TestSwaggerNamesOnlyTheTag(t *testing.T) {
	tools := recorded(t, `
swagger: '2.0'
paths: {/x: {post: {operationId: send, parameters: [{name: pet, in: body, required: true, schema: {$ref: '#/definitions/Pet'}}]}}}
definitions:
  Pet: {type: object, discriminator: kind, properties: {kind: {type: string}}}
  Cat: {allOf: [{$ref: '#/definitions/Pet'}, {properties: {lives: {type: integer}}}]}`)
	sends(t, tools, `{"kind":"Cat","lives":9}`, `{"kind":"Pet"}`)
	refuses(t, tools, "send", `{"lives":9}`, "/kind")
}

func TestChildrenMayReferToTheParentThatListsThem(t *testing.T) {
	tools := recorded(t, withBody("{properties: {where: @Condition}}", `
Condition: {oneOf: [@All, @Title, {allOf: [@Condition, {required: [year], properties: {year: {type: integer}}}]}]}
All: {allOf: [@Condition, {required: [all], properties: {all: {type: array, items: @Condition}}}]}
Title: {allOf: [@Condition, {required: [title], properties: {title: {type: string}}}]}`))
	sends(t, tools, `{"where":{"all":[{"title":"a"},{"all":[{"year":1}]}]}}`)
	refuses(t, tools, "send", `{"where":{"all":[{"titel":"a"}]}}`, "/where")
}

func TestATagBesideAChoiceIsNotAskedForInsideIt(t *testing.T) {
	tools := recorded(t, withBody("{properties: {kind: {type: string}, of: {oneOf: [@A, @B], discriminator: {propertyName: kind}}}}", `
A: {properties: {a: {}}}
B: {properties: {b: {}}}`))
	sends(t, tools, `{"kind":"A","of":{"a":1}}`)
}

// Were every child tried at every level, this would never end.
func TestOnlyTheChildThatATagNamesIsChecked(t *testing.T) {
	schemas := pets
	for _, name := range strings.Split("ABCDEFGHIJ", "") {
		schemas += "\n" + name + ": {allOf: [@Pet]}"
	}
	nested := func(kind string) string {
		return strings.Repeat(`{"friend":`, 12) + `{"kind":"J"}` + strings.Repeat(`,"kind":"`+kind+`"}`, 12)
	}
	tools := recorded(t, withBody("@Pet", schemas))
	sends(t, tools, nested("J"))
	refuses(t, tools, "send", nested("Z"), "/friend/kind", `expected one of "Cat", "Dog"`)
}
