package openapi

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

const maxDocuments = 10_000

// node is a value together with the document that it is in.
type node struct {
	value *jsontree.Value
	in    *url.URL
}

func (n node) child(v *jsontree.Value) node { return node{v, n.in} }

func (n node) get(key string) node { return n.child(n.value.Get(key)) }

// loader follows references, and reads each document once.
type loader struct {
	options Options
	root    node
	swagger bool

	documents map[string]loaded
	files     []string
	bytesRead int
	resolver  jsonschema.Resolver

	defs     definitions
	families families
	library  jsonschema.Library
}

type loaded struct {
	value *jsontree.Value
	err   error
}

func newLoader(ctx context.Context, location string, options Options) (*loader, error) {
	for _, glob := range options.Paths {
		if _, err := path.Match(glob, ""); err != nil {
			return nil, fmt.Errorf("%q is not a valid glob", glob)
		}
	}
	home, err := locationURL(location)
	if err != nil {
		return nil, err
	}
	l := &loader{
		options:   options,
		root:      node{in: home},
		documents: map[string]loaded{},
		families:  newFamilies(),
	}
	l.startLibrary(dropReadOnly)
	l.root.value, err = l.document(ctx, home)
	return l, err
}

// locationURL returns the absolute URL of a file name or URL.
func locationURL(location string) (*url.URL, error) {
	if document.IsURL(location) {
		parsed, err := url.Parse(location)
		if err != nil {
			return nil, errors.New("the description's URL is not valid")
		}
		return parsed, nil
	}
	absolute, err := filepath.Abs(location)
	if err != nil {
		return nil, err
	}
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}, nil
}

func (l *loader) isRemote() bool { return l.root.in.Scheme != "file" }

func (l *loader) document(ctx context.Context, at *url.URL) (*jsontree.Value, error) {
	bare := *at
	bare.Fragment, bare.RawFragment = "", ""
	d, seen := l.documents[bare.String()]
	if !seen {
		d.value, d.err = l.fetch(ctx, &bare)
		l.documents[bare.String()] = d
	}
	return d.value, d.err
}

// fetch reads a document. Unless remote references are allowed, it must be near the
// description: on the same host, or in or below the same folder.
func (l *loader) fetch(ctx context.Context, at *url.URL) (*jsontree.Value, error) {
	home := l.root.in
	location := at.String()
	header := l.options.Header
	near := at.Scheme == home.Scheme && at.Host == home.Host
	if !near {
		header = nil
	}
	if at.Scheme == "file" {
		near = near && strings.HasPrefix(path.Clean(at.Path), strings.TrimSuffix(path.Dir(home.Path), "/")+"/")
		location = filepath.FromSlash(at.Path)
		// On Windows, the path of a URL has a slash before the drive letter.
		if filepath.VolumeName(location[min(len(location), 1):]) != "" {
			location = location[1:]
		}
	}
	switch {
	case at.Scheme == "file" && (l.isRemote() || at.Host != ""), at.Scheme != "file" && !document.IsURL(location):
		return nil, fmt.Errorf("%s cannot be read from this description", document.Name(location))
	case !near && !l.options.RemoteRefs:
		return nil, fmt.Errorf("%s is not beside the description; allow remote references to read it", document.Name(location))
	case len(l.documents) >= maxDocuments:
		return nil, fmt.Errorf("the description refers to more than %d documents", maxDocuments)
	case at.Scheme == "file":
		l.files = append(l.files, location)
	}
	data, err := document.Fetch(ctx, location, header)
	if err != nil {
		return nil, err
	}
	l.bytesRead += len(data)
	l.library.Budget += budgetPerByte * len(data)
	value, err := document.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", document.Name(location), err)
	}
	return value, nil
}

// follow returns what n's reference points to.
func (l *loader) follow(ctx context.Context, n node) (node, error) {
	ref := n.value.Get("$ref").Str()
	at, err := n.in.Parse(ref)
	if err != nil {
		return node{}, fmt.Errorf("the reference %q is not valid", ref)
	}
	file, err := l.document(ctx, at)
	if err != nil {
		return node{}, err
	}
	target := l.resolver.Fragment(file, at.Fragment)
	if target == nil {
		return node{}, fmt.Errorf("the reference %q leads nowhere", ref)
	}
	return node{target, at}, nil
}

// resolve follows references until it reaches a value that is not one.
func (l *loader) resolve(ctx context.Context, n node) (_ node, err error) {
	for hops := 0; n.value.Get("$ref").Is(jsontree.String); hops++ {
		if hops > 32 {
			return node{}, errors.New("the reference " + strconv.Quote(n.value.Get("$ref").Text) + " leads in a circle")
		}
		if n, err = l.follow(ctx, n); err != nil {
			return node{}, err
		}
	}
	return n, nil
}
