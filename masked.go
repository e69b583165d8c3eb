package helve

import (
	"bytes"
	"slices"
	"strings"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/gotypes/reflected"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// MaskedResult returns the text of the request's result for people and logs. It is
// [Result.Text], unshaped and without notes, with "[secret]" in place of each field that is tagged secret, each value
// that the output schema marks "writeOnly", and whatever Scrub removes. The text is cut
// to the registry's limit only after that, so no part of a secret is left at the cut.
func (r *Request) MaskedResult(result Result) string {
	if r.entry == nil {
		return result.Text()
	}
	result.output = result.unshaped()
	result, _ = result.SplitNotes()
	limit := result.limit
	result.limit = 0
	schema, err := r.entry.tool.secretOutput()
	switch {
	case err != nil:
		result.text = secret.Masked // nothing says which parts are secret
	case schema != nil || result.secrets() != nil:
		result.text = maskOutput(result.output, schema)
	}
	return cut(r.Scrub(result.Text()), limit)
}

// compileIfSecret compiles an output schema if it may mark a secret, and returns nil otherwise.
func compileIfSecret(schema []byte) (*arguments.Schema, error) {
	if !bytes.Contains(schema, []byte(`"writeOnly"`)) {
		return nil, nil
	}
	return compile(schema)
}

// isWatched reports whether anyone gets the request, and so can ask for a masked result.
func (r *Request) isWatched() bool {
	return r.registry.gate != nil || len(r.registry.middleware) > 0 || len(r.registry.observers) > 0
}

// receiptScrubber returns a scrubber for the secrets of a stored result, which the error
// of an undo may quote.
func (r *Request) receiptScrubber(frame execution, receipt *jsontree.Value) secret.Scrubber {
	var values []*jsontree.Value
	for _, field := range frame.resultSecrets() {
		values = append(values, field.Value)
	}
	if schema, _ := r.entry.tool.secretOutput(); schema != nil {
		values = append(values, schema.Secrets(receipt)...)
	}
	return scrubberFor(values)
}

// secretsOfConverted returns the secret fields of a result that a converter has read,
// since it may have copied them to any place. Such a result may be shared with other
// goroutines, so it is read only if its own type has such a field.
func secretsOfConverted(result any) []jsontree.Member {
	if !reflected.HasSecretField(result) {
		return nil
	}
	return reflected.Secrets(result)
}

// maskOutput returns the text of an output without its secrets. The schema may be nil.
func maskOutput(out output, schema *arguments.Schema) string {
	if !out.isContent() {
		return maskText(out.text, out.isJSON, out.secrets(), schema)
	}
	var texts []string
	for _, part := range out.content() {
		texts = append(texts, maskText(part.String(), false, out.secrets(), schema))
	}
	return strings.Join(texts, "\n")
}

// maskText masks the secret values of JSON in their places, and their texts wherever else
// they are quoted.
func maskText(text string, isJSON bool, fields []jsontree.Member, schema *arguments.Schema) string {
	var values []*jsontree.Value
	isSecretName := map[string]bool{}
	isSecret := map[[2]string]bool{}
	for _, field := range fields {
		values = append(values, field.Value)
		isSecretName[field.Key] = true
		isSecret[memberKey(field)] = true
	}
	tree, err := jsontree.Parse(text)
	switch {
	case err != nil && isJSON:
		return secret.Masked // as when a key is repeated, so that a value has no one place
	case err != nil || tree.IsScalar() && !isJSON:
		return scrubberFor(values)(text)
	case schema != nil:
		values = append(values, schema.Secrets(tree)...)
	}
	scrub := scrubberFor(values)
	tree.Walk(func(v *jsontree.Value) {
		for i, m := range v.Members {
			if isSecretName[m.Key] && isSecret[memberKey(m)] {
				v.Members[i].Value = jsontree.NewString(secret.Masked)
			}
		}
	})
	scrubValues(tree, scrub)
	if schema != nil {
		tree = schema.Mask(tree)
	}
	return tree.String()
}

// scrubValues masks secrets in the strings and numbers of a tree.
func scrubValues(tree *jsontree.Value, scrub secret.Scrubber) {
	tree.Walk(func(v *jsontree.Value) {
		// A number is masked only whole: a short secret would turn up in many others.
		if v.Is(jsontree.String) && v.Text != secret.Masked {
			v.Text = scrub(v.Text)
		} else if v.Is(jsontree.Number) && scrub(v.Text) == secret.Masked {
			*v = *jsontree.NewString(secret.Masked)
		}
	})
}

// memberKey is equal for members with the same name and value.
func memberKey(m jsontree.Member) [2]string { return [2]string{m.Key, m.Value.Sorted().String()} }

// scrubberFor returns a scrubber that knows every string and number in the values.
func scrubberFor(values []*jsontree.Value) secret.Scrubber {
	var texts []string
	for _, value := range values {
		value.Walk(func(v *jsontree.Value) {
			if !v.Is(jsontree.Bool) {
				texts = append(texts, v.Text)
			}
		})
	}
	return secret.NewScrubber(texts...)
}

// scrubbed returns the output without some secrets.
func (o output) scrubbed(scrub secret.Scrubber) output {
	if o.isJSON {
		o.text = scrubJSON(o.text, scrub)
	} else {
		o.text = scrub(o.text)
	}
	o.extras = o.copyExtras()
	o.extras.notes = slices.Clone(o.extras.notes)
	for i, note := range o.extras.notes {
		o.extras.notes[i] = scrub(note)
	}
	o.extras.parts = slices.Clone(o.extras.parts)
	for i, part := range o.extras.parts {
		o.extras.parts[i] = part.scrubbed(scrub)
	}
	o.extras.beside = scrubBeside(o.extras.beside, scrub)
	return o
}

// scrubbed returns the content without some secrets. Images and audio stay as they are.
func (c Content) scrubbed(scrub secret.Scrubber) Content {
	c.Text = scrub(c.Text)
	c.URI = scrub(c.URI)
	c.Name = scrub(c.Name)
	c.Description = scrub(c.Description)
	c.MCP = scrubRaw(c.MCP, scrub)
	if c.Kind == KindResource && c.Data != nil {
		c.Data = []byte(scrub(string(c.Data)))
	}
	return c
}

// scrubJSON leaves JSON valid, even if a secret also turns up as a number in it.
func scrubJSON(text string, scrub secret.Scrubber) string {
	tree, err := jsontree.Parse(text)
	if err != nil {
		return jsontree.Quote(scrub(text))
	}
	scrubValues(tree, scrub)
	tree.Walk(func(v *jsontree.Value) {
		for i, m := range v.Members {
			v.Members[i].Key = scrub(m.Key)
		}
	})
	return tree.String()
}
