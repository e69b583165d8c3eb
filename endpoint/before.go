package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// declaredSubject returns the subject that the operation's Before names.
func (b *binding) declaredSubject(siblings *routes) (subject, error) {
	before, err := b.parseRoute(b.op.Before, siblings)
	if err != nil {
		return subject{}, err
	}
	if before.method != http.MethodGet {
		return subject{}, errors.New("it must be a GET")
	}
	needed := before.reads(change.FromArguments)
	if len(needed) != len(placeholdersOf(before.path)) {
		return subject{}, errors.New("it can read only the call's arguments, as in {args.id}")
	}
	s := subject{isDeclared: true, isOwn: shapeOf(before.path) == shapeOf(b.op.Path), note: b.op.Before}
	s.mayBeAbsent = s.isOwn && canCreate(b.op.Method)

	l := &link{from: b, to: siblings.serving(b, before.path), template: jsontree.NewObject()}
	if l.to != nil {
		isWhole := l.mapRoute(before.path)
		l.mapOthers(s.isOwn)
		s.read = l.read()
		if isWhole && l.missing() == "" {
			s.note += ", through " + l.to.op.Definition.Name
			return s, nil
		}
	} else {
		for _, path := range needed {
			l.template.Set(path, fromArgument(path))
		}
		name := cmp.Or(b.op.Definition.FormerName, b.op.Definition.Name) // which rules may know
		s.read = &change.Read{Tool: naming.Fit(name+"_before", naming.MaxLength), Arguments: l.arguments}
	}
	s.read.Run = func(ctx context.Context, write *jsontree.Value) (any, error) {
		r, err := before.request(change.Values{Arguments: write})
		if err != nil {
			return nil, err
		}
		return b.sendRead(ctx, r, write)
	}
	return s, nil
}

// sendRead sends a read to where a write acts.
func (b *binding) sendRead(ctx context.Context, r *request, write *jsontree.Value) (any, error) {
	scope, err := b.scopeOf(write)
	if err == nil {
		err = b.service.applyScope(r, scope)
	}
	if err != nil {
		return nil, err
	}
	r.isRead = true
	r.mayRepeat = true
	reply, err := b.service.send(ctx, r)
	if err != nil {
		return nil, err
	}
	return accepted.Answer{Value: reply.result, Unfit: reply.unfit}, nil
}

// link makes the arguments of one operation from those of a write.
type link struct {
	from, to *binding
	// template has the arguments of to, with placeholders for those of from.
	template *jsontree.Value
}

func fromArgument(name string) *jsontree.Value { return jsontree.NewString("{args." + name + "}") }

// linkTo links a write to an operation on its path, above it or below it.
func (b *binding) linkTo(to *binding) *link {
	l := &link{from: b, to: to, template: jsontree.NewObject()}
	own := placeholdersOf(b.op.Path)
	for i, name := range placeholdersOf(to.op.Path) {
		if i < len(own) {
			l.template.Set(name, fromArgument(own[i]))
		}
	}
	l.mapOthers(shapeOf(to.op.Path) == shapeOf(b.op.Path))
	return l
}

// mapRoute takes arguments from a declared route, and reports whether all of it found a place.
func (l *link) mapRoute(path string) (isWhole bool) {
	isWhole = true
	given := segmentsOf(path)
	for i, segment := range segmentsOf(l.to.op.Path) {
		names, values := placeholdersOf(segment), placeholder.FindAllString(given[i], -1)
		if shapeOf(segment) == "/{}" {
			value, err := url.PathUnescape(given[i])
			isWhole = isWhole && err == nil
			values = []string{value}
		}
		for j, name := range names {
			l.template.Set(name, jsontree.NewString(values[j]))
		}
	}
	_, query, _ := strings.Cut(path, "?")
	values, err := url.ParseQuery(query)
	for key, list := range values {
		a, found := l.to.argumentAt(InQuery, key)
		if found {
			l.template.Set(a.name, jsontree.NewString(list[0]))
		}
		isWhole = isWhole && found && len(list) == 1
	}
	l.template = l.template.Sorted()
	return isWhole && err == nil
}

// mapOthers passes on the headers, cookies and query values that both operations take.
func (l *link) mapOthers(isOwn bool) {
	for _, a := range l.to.arguments {
		if l.template.Get(a.name) != nil || !a.isScope() && a.in != InQuery {
			continue
		}
		source, found := l.from.argumentAt(a.in, a.key)
		// A file is read at a "ref", and written to a "ref" or "branch" in the body.
		if isOwn && a.in == InQuery && a.key == "ref" {
			for _, key := range []string{"ref", "branch"} {
				if !found {
					source, found = l.from.argumentAt(InBody, key)
				}
			}
		}
		if found {
			l.template.Set(a.name, fromArgument(source.name))
		}
	}
}

// missing returns a required argument that the write cannot supply, or "".
func (l *link) missing() string {
	for _, a := range l.to.arguments {
		if a.required && l.template.Get(a.name) == nil {
			return a.name
		}
	}
	return ""
}

// arguments returns the linked operation's arguments for one write.
func (l *link) arguments(write *jsontree.Value) (*jsontree.Value, error) {
	// The stored call of an undo may have an argument that chose a tenant, and that the tool has lost.
	if l.from.schema.Get("additionalProperties").IsFalse() && l.from.schema.Get("patternProperties") == nil {
		for _, m := range write.Fields() {
			if !l.from.has(m.Key) {
				return nil, fmt.Errorf("the tool no longer takes %q, which may say where the call acted", m.Key)
			}
		}
	}
	template := change.Template{Arguments: l.template}
	filled, err := template.Fill(change.Values{Arguments: write})
	if err != nil || l.to == nil {
		return filled, err
	}
	args := jsontree.NewObject()
	for _, m := range filled.Members {
		if !m.Value.Is(jsontree.Null) {
			args.Set(m.Key, l.to.typed(m.Key, m.Value))
		}
	}
	return args, nil
}

// typed gives a value from a URL the type that an argument declares.
func (b *binding) typed(name string, value *jsontree.Value) *jsontree.Value {
	schema := b.schema.At("properties", name)
	switch {
	case value.IsScalar() && jsonschema.HasType(schema, "string"):
		return jsontree.NewString(value.Text)
	case jsontree.IsNumber(value.Str()) && (jsonschema.HasType(schema, "integer") || jsonschema.HasType(schema, "number")):
		return jsontree.NewNumber(value.Text)
	}
	return value
}

// read returns the linked operation as a read. It calls that operation's tool, unless the
// tool could not pass on one of the write's headers or cookies. Its rules apply either way.
func (l *link) read() *change.Read {
	read := &change.Read{Tool: l.to.op.Definition.Name, Arguments: l.arguments}
	dropsScope := slices.ContainsFunc(l.from.arguments, func(a argument) bool {
		_, found := l.to.argumentAt(a.in, a.key)
		return a.isScope() && !found
	})
	if dropsScope {
		read.Run = func(ctx context.Context, write *jsontree.Value) (any, error) {
			r, err := l.request(write)
			if err != nil {
				return nil, err
			}
			return l.from.sendRead(ctx, r, write)
		}
	}
	return read
}

func (l *link) request(write *jsontree.Value) (*request, error) {
	args, err := l.arguments(write)
	if err != nil {
		return nil, err
	}
	return l.to.request(args)
}
