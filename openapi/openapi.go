// Package openapi reads an OpenAPI 2.0 or 3.x description, in JSON or YAML, as
// operations for package endpoint.
//
// Real descriptions are seldom valid, so loading forgives what it can. An operation
// that cannot be a tool is skipped with a warning, and the others load.
package openapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
)

// Options say how to load a description. The zero value loads every operation.
type Options struct {
	// Tags, Methods and Paths each keep only the operations that match one of their
	// items. A path is a glob, in which a final /** stands for all that lies below.
	Tags, Methods, Paths []string

	// RemoteRefs allows references to other hosts and, from a file, to files outside
	// its folder.
	RemoteRefs bool
	// Trusted lets a description from a URL lower a risk or claim idempotence through
	// x-helve. A file always can.
	Trusted bool
	// Header goes with each request to the description's own host.
	Header http.Header

	// MaxNameLength, from 24 to 64, has a longer name lose its least telling words, and keep
	// its verb and noun. The name that it would have had otherwise is its FormerName.
	// At 0, a name over 64 characters loses its end.
	MaxNameLength int
}

// Description is a loaded description.
type Description struct {
	Operations []endpoint.Operation
	// Warnings say which operations were skipped or renamed, and why.
	Warnings []string
	// Files are the files that were read, for a caller that watches them.
	Files []string

	loader *loader
	routes []candidate
}

// Load reads the description in a file or at a URL.
func Load(ctx context.Context, location string, options Options) (*Description, error) {
	l, err := newLoader(ctx, location, options)
	if err != nil {
		return nil, fmt.Errorf("openapi: %w", err)
	}
	d := &Description{loader: l}
	if err := d.read(ctx); err != nil {
		return nil, fmt.Errorf("openapi: %s: %w", document.Name(location), err)
	}
	d.Files = l.files
	return d, nil
}

var methods = strings.Fields("get head post put patch delete options trace")

func (d *Description) read(ctx context.Context) error {
	root := d.loader.root
	switch version := root.value.Get("openapi"); {
	case root.value.Get("swagger").IsScalar() && strings.HasPrefix(root.value.Get("swagger").Text, "2"):
		d.loader.swagger = true
	case !version.IsScalar():
		return errors.New(`this is not an OpenAPI description: it has neither "openapi: 3.x" nor "swagger: 2.0"`)
	case !strings.HasPrefix(version.Text, "3"):
		return fmt.Errorf("OpenAPI %s is not supported, only 2.0 and 3.0 to 3.2", version.Text)
	}

	var newer []candidate
	// Names are settled over all operations, so that a filter changes none.
	for _, m := range root.value.Get("paths").Fields() {
		if strings.HasPrefix(m.Key, "x-") {
			continue
		}
		item, err := d.loader.resolve(ctx, root.get("paths").child(m.Value))
		if err != nil {
			d.Warnings = append(d.Warnings, fmt.Sprintf("skipped %s: %v", m.Key, err))
		}
		for _, entry := range item.value.Fields() {
			if !slices.Contains(methods, strings.ToLower(entry.Key)) {
				continue
			}
			c := candidate{method: strings.ToUpper(entry.Key), path: m.Key, item: item}
			c.node, c.err = d.loader.resolve(ctx, item.child(entry.Value))
			d.routes = append(d.routes, c)
		}
		newer = append(newer, d.loader.newerOperations(ctx, m.Key, item)...)
		if d.loader.library.Spend(stepBytes*len(item.value.Fields())) != nil {
			return errTooLarge
		}
	}
	// They come last, so that they do not change how the others' definitions are numbered.
	d.routes = append(d.routes, newer...)
	assignNames(d.routes)
	if err := keepNouns(d.routes, d.loader.options.MaxNameLength); err != nil {
		return err
	}
	for _, c := range d.routes {
		if !d.loader.options.keeps(c) {
			continue
		}
		op, skip, err := d.loader.operation(ctx, c)
		switch {
		case d.loader.library.Spend(repeatedBytes(op)) != nil:
			return errTooLarge
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			d.Warnings = append(d.Warnings, fmt.Sprintf("skipped %s %s: %v", c.method, c.path, err))
		case !skip:
			d.Operations = append(d.Operations, op)
			if c.clashes && op.Definition.Name == c.name {
				d.Warnings = append(d.Warnings, fmt.Sprintf(
					"%s %s is named %s, because another operation has its name; give it an operationId of its own",
					c.method, c.path, c.name))
			}
		}
	}
	return ctx.Err()
}

// newerOperations returns those that OpenAPI 3.2 adds to a path: query and additionalOperations.
func (l *loader) newerOperations(ctx context.Context, path string, item node) (found []candidate) {
	entries := item.value.Get("additionalOperations").Fields()
	if query := item.value.Get("query"); query.Is(jsontree.Object) {
		entries = append([]jsontree.Member{{Key: "query", Value: query}}, entries...)
	}
	for _, entry := range entries {
		if l.library.Spend(operationBytes) != nil {
			break
		}
		c := candidate{method: strings.ToUpper(entry.Key), path: path, item: item}
		c.node, c.err = l.resolve(ctx, item.child(entry.Value))
		found = append(found, c)
	}
	return found
}

// candidate is an operation as the description has it.
type candidate struct {
	method, path string
	item, node   node
	err          error

	// name is the tool's. It is cut from wholeName if that is too long.
	name, wholeName, formerName string
	clashes                     bool
}

func (c candidate) get(key string) *jsontree.Value { return c.node.value.Get(key) }

func (o Options) keeps(c candidate) bool {
	allows := func(filter []string, matches func(string) bool) bool {
		return len(filter) == 0 || slices.ContainsFunc(filter, matches)
	}
	return allows(o.Methods, func(method string) bool { return strings.EqualFold(method, c.method) }) &&
		allows(o.Tags, func(tag string) bool { return slices.Contains(c.get("tags").Strings(), tag) }) &&
		allows(o.Paths, func(glob string) bool {
			segments := strings.Split(c.path, "/")
			if head, below := strings.CutSuffix(glob, "/**"); below {
				glob = head
				segments = segments[:min(len(segments), strings.Count(head, "/")+1)]
			}
			matched, _ := path.Match(glob, strings.Join(segments, "/"))
			return matched
		})
}
