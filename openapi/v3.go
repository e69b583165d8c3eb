package openapi

import (
	"context"
	"fmt"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/jsontree"
)

// bind gives an operation the parameters and body of OpenAPI 3.
func (l *loader) bind(ctx context.Context, op *endpoint.Operation, c candidate, params []node) (err error) {
	for _, n := range params {
		p := param(n.value)
		schema := n.get("schema")
		p.Encoding = encoding(n.value)
		if mediaType, content := chooseContent(n); content.value != nil {
			p.MediaType = mediaType
			schema = content.get("schema")
		}
		if schema.value != nil {
			if p.Schema, err = l.schema(ctx, schema); err != nil {
				return fmt.Errorf("the parameter %q: %w", p.Name, err)
			}
		}
		op.Params = append(op.Params, p)
	}

	body, err := l.resolve(ctx, c.node.get("requestBody"))
	mediaType, content := chooseContent(body)
	if err != nil || mediaType == "" {
		return err
	}
	op.Body = &endpoint.Body{MediaType: mediaType, Description: body.value.Get("description").Str(), Required: isRequired(body.value)}
	if op.Body.Schema, err = l.schema(ctx, content.get("schema")); err != nil {
		return fmt.Errorf("the body: %w", err)
	}
	schema := rootOf(op.Body.Schema)
	switch {
	case mediaType == "*/*" && schema.Get("format").Str() != "binary":
		op.Body.MediaType = "application/json"
	case len(schema.Members) == 0 && preferred([]string{"text/plain", mediaType}) == "text/plain" && !strings.HasPrefix(mediaType, "text/"):
		op.Body.Schema = []byte(`{"type":"string","format":"binary"}`) // OpenAPI 3.1 gives a file no schema
	}
	op.Body.Encodings = map[string]endpoint.Encoding{}
	for _, m := range content.value.Get("encoding").Fields() {
		op.Body.Encodings[m.Key] = encoding(m.Value)
	}
	return nil
}

func chooseContent(owner node) (mediaType string, content node) {
	var offered []string
	for _, m := range owner.value.Get("content").Fields() {
		offered = append(offered, m.Key)
	}
	mediaType = preferred(offered)
	return mediaType, owner.get("content").get(mediaType)
}

func encoding(v *jsontree.Value) endpoint.Encoding {
	e := endpoint.Encoding{Style: v.Get("style").Str(), MediaType: v.Get("contentType").Str()}
	e.AllowReserved = v.Get("allowReserved").IsTrue()
	if explode := v.Get("explode"); explode.Is(jsontree.Bool) {
		e.Explode = new(explode.IsTrue())
	}
	return e
}
