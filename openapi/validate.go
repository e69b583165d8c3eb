package openapi

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
)

// Validate returns what kin-openapi finds wrong with the description. Many that are
// in daily use have findings, so these are warnings and no part of [Load].
func (d *Description) Validate(ctx context.Context) (findings []string) {
	defer func() {
		if p := recover(); p != nil {
			findings = []string{fmt.Sprint("the description could not be validated: ", p)}
		}
	}()
	root := d.loader.root
	kin := openapi3.NewLoader()
	kin.IsExternalRefsAllowed = true // as far as the loader allows them
	kin.ReadFromURIFunc = func(_ *openapi3.Loader, at *url.URL) ([]byte, error) {
		value, err := d.loader.document(ctx, root.in.ResolveReference(at))
		return value.Append(nil), err
	}
	var spec *openapi3.T
	var err error
	if d.loader.swagger {
		var old openapi2.T
		if err = json.Unmarshal(root.value.Append(nil), &old); err == nil {
			spec, err = openapi2conv.ToV3WithLoader(&old, kin, root.in)
		}
	} else {
		spec, err = kin.LoadFromDataWithPath(root.value.Append(nil), root.in)
	}
	if err == nil {
		err = spec.Validate(ctx, openapi3.DisableExamplesValidation())
	}
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		findings = append(findings, fmt.Sprintf("%.500s", first))
	}
	return findings
}
