package openapi

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/override"
)

var overrideDecoder = sync.OnceValue(document.Decoder[override.Override])

func (l *loader) operation(ctx context.Context, c candidate) (op endpoint.Operation, skip bool, err error) {
	if c.err != nil {
		return op, false, c.err
	}
	op = endpoint.Operation{Definition: define(c), Method: c.method, Path: c.path}
	op.Server, op.BasePath = l.server(c)
	if extension := c.get("x-helve"); extension != nil {
		o, problems := overrideDecoder()(extension)
		if problems != nil {
			return op, false, fmt.Errorf("x-helve%s: %s", problems[0].Path, problems[0].Message)
		}
		op.Before = o.Before
		op.Watch = o.Watch
		op.Undo = o.Undo
		if l.isRemote() && !l.options.Trusted {
			o.Risk = max(o.Risk, op.Risk())
			o.Idempotent = nil
		}
		o.Apply(&op.Definition)
		if o.Skip {
			return op, true, nil
		}
	}
	params, err := l.parameters(ctx, c)
	switch {
	case err != nil:
	case l.swagger:
		err = l.bindSwagger(ctx, &op, c, params)
	default:
		err = l.bind(ctx, &op, c, params)
	}
	if err == nil {
		_, err = op.Arguments()
		op.Success = l.success(ctx, c)
	}
	return op, false, err
}

func define(c candidate) helve.Definition {
	summary := strings.TrimSpace(c.get("summary").Str())
	description := strings.TrimSpace(c.get("description").Str())
	if !strings.HasPrefix(description, strings.TrimSuffix(summary, ".")) {
		description = strings.TrimSpace(summary + "\n\n" + description)
	}
	def := helve.Definition{Name: c.name, Title: summary, Description: cmp.Or(description, c.method+" "+c.path), Metadata: helve.Metadata{}}
	def.FormerName = c.formerName
	if tags := c.get("tags").Strings(); tags != nil {
		def.Metadata["category"] = tags[0]
		def.Metadata["tags"] = tags
	}
	if c.get("deprecated").IsTrue() {
		def.Metadata["deprecated"] = true
	}
	return def
}

var variable = regexp.MustCompile(`\{[^{}]*\}`)

// server returns where the description says that an operation is.
func (l *loader) server(c candidate) (server, basePath string) {
	root := l.root.value
	first := cmp.Or(c.get("servers").At("0"), c.item.value.At("servers", "0"), root.At("servers", "0"))
	address := variable.ReplaceAllStringFunc(first.Get("url").Str(), func(name string) string {
		if value := first.At("variables", strings.Trim(name, "{}"), "default"); value.IsScalar() {
			return value.Text
		}
		return name
	})
	if l.swagger {
		address = ""
		basePath = root.Get("basePath").Str()
		host := root.Get("host").Str()
		schemes := root.Get("schemes").Strings()
		switch {
		case host == "":
		case slices.Contains(schemes, "https"):
			address = "https://" + host
		case schemes != nil:
			address = "http://" + host
		default:
			address = "//" + host
		}
	}
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return "", basePath
	case u.Host != "" && u.Scheme == "" && !l.isRemote():
		u.Scheme = "https"
	case u.Host == "" && !l.isRemote():
		return "", cmp.Or(basePath, strings.TrimLeft(u.EscapedPath(), "."))
	case u.Host == "":
		if u.Path != "" {
			basePath = l.root.in.ResolveReference(u).EscapedPath()
		}
		return l.root.in.Scheme + "://" + l.root.in.Host, basePath
	}
	return l.root.in.ResolveReference(u).String(), basePath
}

// parameters returns those of an operation and of its path, without any that holds a credential.
func (l *loader) parameters(ctx context.Context, c candidate) (params []node, _ error) {
	schemes := cmp.Or(l.root.value.At("components", "securitySchemes"), l.root.value.Get("securityDefinitions"))
	for _, owner := range []node{c.item, c.node} {
		for _, item := range owner.value.Get("parameters").List() {
			p, err := l.resolve(ctx, owner.child(item))
			if err != nil {
				return nil, err
			}
			same := func(other *jsontree.Value) bool {
				in := location(p.value)
				a := p.value.Get("name").Str()
				b := other.Get("name").Str()
				return location(other) == in && (a == b || in == "header" && strings.EqualFold(a, b))
			}
			params = slices.DeleteFunc(params, func(earlier node) bool { return same(earlier.value) })
			if !slices.ContainsFunc(schemes.Fields(), func(scheme jsontree.Member) bool { return same(scheme.Value) }) {
				params = append(params, p)
			}
		}
	}
	return params, nil
}

func param(p *jsontree.Value) endpoint.Param {
	return endpoint.Param{
		Name: p.Get("name").Str(), In: endpoint.Location(location(p)),
		Description: strings.TrimSpace(p.Get("description").Str()), Required: isRequired(p),
	}
}

func location(p *jsontree.Value) string { return strings.ToLower(strings.TrimSpace(p.Get("in").Str())) }

func isRequired(v *jsontree.Value) bool {
	return v.Get("required").IsTrue() || v.Get("required").Str() == "true"
}

// preferred returns the media type that a model's JSON fits best.
func preferred(mediaTypes []string) string {
	for _, ending := range []string{"application/json", "merge-patch+json", "json", "x-www-form-urlencoded", "multipart/form-data", "*/*", "text/plain", ""} {
		for _, mediaType := range mediaTypes {
			if name, _, _ := strings.Cut(mediaType, ";"); strings.HasSuffix(strings.TrimSpace(name), ending) {
				return mediaType
			}
		}
	}
	return ""
}
