package openapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/jsontree"
)

// bindSwagger gives an operation the parameters and body of OpenAPI 2.0, where a
// parameter is its own schema, and the body is one parameter or several.
func (l *loader) bindSwagger(ctx context.Context, op *endpoint.Operation, c candidate, params []node) (err error) {
	consumes := cmp.Or(c.get("consumes"), l.root.value.Get("consumes")).Strings()
	form := &endpoint.Body{MediaType: "application/x-www-form-urlencoded", Encodings: map[string]endpoint.Encoding{}}
	fields, required := jsontree.NewObject(), jsontree.NewArray()
	multipart := slices.Contains(consumes, "multipart/form-data") && !slices.Contains(consumes, form.MediaType)
	for _, n := range params {
		p := param(n.value)
		p.Encoding = collectionFormat(n.value)
		if p.Schema, err = l.schema(ctx, n.child(cmp.Or(n.value.Get("schema"), n.value))); err != nil {
			return fmt.Errorf("the parameter %q: %w", p.Name, err)
		}
		switch p.In {
		case "body":
			op.Body = &endpoint.Body{Description: p.Description, Required: p.Required, Schema: p.Schema}
			if mediaType := preferred(consumes); !strings.Contains(mediaType, "*") {
				op.Body.MediaType = mediaType
			}
		case "formdata":
			fields.Set(p.Name, jsontree.MustParse(string(p.Schema)))
			form.Encodings[p.Name] = p.Encoding
			multipart = multipart || n.value.Get("type").Str() == "file" || n.value.At("items", "type").Str() == "file"
			if p.Required {
				required.Items = append(required.Items, jsontree.NewString(p.Name))
				form.Required = true
			}
		default:
			op.Params = append(op.Params, p)
		}
	}
	if len(fields.Members) > 0 {
		op.Body = form
		form.Schema = jsontree.NewObject().Set("properties", fields).Set("required", required).Append(nil)
		if multipart {
			form.MediaType = "multipart/form-data"
		}
	}
	return nil
}

func collectionFormat(p *jsontree.Value) endpoint.Encoding {
	format := p.Get("collectionFormat").Str()
	style := map[string]string{"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}[format]
	return endpoint.Encoding{Style: style, Explode: new(format == "multi")}
}
