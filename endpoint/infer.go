package endpoint

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// inferSubject finds the nearest read of one thing, on the write's path or above it.
func (b *binding) inferSubject(siblings *routes) subject {
	own := shapeOf(b.op.Path)
	refused := ""
	for shape := own; shape != "/"; shape = path.Dir(shape) {
		get := siblings.find(b, http.MethodGet, shape)
		if get == nil || get == b {
			continue
		}
		if why := b.whyNoSubject(get, siblings); why != "" {
			refused = cmp.Or(refused, get.label()+" "+why)
			continue
		}
		s := subject{read: b.linkTo(get).read(), get: get, isOwn: shape == own && !strings.ContainsAny(b.op.Path, "?#")}
		s.note = "inferred: " + get.label() + ", through " + get.op.Definition.Name
		if shape == own {
			s.mayBeAbsent = canCreate(b.op.Method)
		} else {
			// A setting may be off, and a thing that its own path creates may be made on the way.
			creates := cmp.Or(siblings.find(b, http.MethodPut, shape), siblings.find(b, http.MethodPost, shape))
			s.mayBeAbsent = !isItem(shape) || creates != nil
		}
		return s
	}
	return subject{note: "no before was inferred: " + cmp.Or(refused, "no GET is offered on its path or above it")}
}

// whyNoSubject says why a GET cannot read the subject of the write, or returns "".
func (b *binding) whyNoSubject(get *binding, siblings *routes) string {
	if why := get.whyNoObject(siblings); why != "" {
		return why
	}
	if name := b.linkTo(get).missing(); name != "" {
		return "needs " + name + ", which the write does not have"
	}
	return ""
}

// paging matches the parameters and fields by which a list is read in pages.
var paging = regexp.MustCompile(`(?i)^(page|per_?page|page_?(size|token)|cursor|offset|total_?count|has_?more|next_?(page_?token|cursor|link))$`)

// whyNoObject says why a GET is no read of one JSON object, or returns "".
func (b *binding) whyNoObject(siblings *routes) string {
	if !b.op.Risk().IsRead() {
		return "is rated " + b.op.Risk().String()
	}
	result := b.resultSchema()
	if result == nil {
		// An item's path is evidence enough, unless only answers without a body are documented.
		if isItem(b.op.Path) && b.mayAnswer(http.StatusOK) {
			return ""
		}
		return "is not described as returning a JSON object"
	}
	properties := result.Get("properties").Fields()
	if !jsonschema.HasType(result, "object") && len(properties) == 0 {
		return "does not return a JSON object"
	}
	hasList := slices.ContainsFunc(properties, func(p jsontree.Member) bool { return jsonschema.HasType(p.Value, "array") })
	isPaged := slices.ContainsFunc(properties, func(p jsontree.Member) bool { return paging.MatchString(p.Key) }) ||
		slices.ContainsFunc(b.arguments, func(a argument) bool { return a.in == InQuery && paging.MatchString(a.key) })
	hasItems := siblings.shapes[shapeOf(b.op.Path)+"/{}"] && result.At("properties", "id") == nil
	if hasList && !isItem(b.op.Path) && (isPaged || hasItems) {
		return "returns a list"
	}
	return ""
}

// resultSchema returns what is known of a successful response's body, or nil.
func (b *binding) resultSchema() *jsontree.Value {
	text := b.op.Definition.OutputSchema
	if b.op.Success != nil && len(b.op.Success.Schema) > 0 {
		text = b.op.Success.Schema
	}
	if len(text) == 0 {
		return nil
	}
	if b.result == nil {
		b.result = jsonschema.Inline(text)
	}
	return b.result
}

// mayAnswer reports whether a status is documented, or none is.
func (b *binding) mayAnswer(status int) bool {
	success := b.op.Success
	return success == nil || len(success.Statuses) == 0 || slices.Contains(success.Statuses, status)
}

// inferUndo returns the write's undo or nil, and a note that says which or why not.
func (b *binding) inferUndo(s subject, siblings *routes) (undoer, string) {
	const none = "no undo was inferred: "
	switch {
	case isEdit(b.op.Method) && !s.isOwn:
		return nil, none + "nothing reads the values that it replaces"
	case isEdit(b.op.Method):
		undo := newRestore(b)
		undo.isInferred = true
		if why := undo.whyNever(s.get); why != "" {
			return nil, none + why
		}
		return undo, "inferred: restore"
	case b.op.Method != http.MethodPost:
		return nil, none + "nothing takes back a " + b.op.Method
	}
	item := strings.TrimSuffix(shapeOf(b.op.Path), "/") + "/{}"
	get := siblings.find(b, http.MethodGet, item)
	remove := siblings.find(b, http.MethodDelete, item)
	switch {
	case remove == nil || strings.ContainsAny(b.op.Path, "?#"):
		return nil, none + "no DELETE is offered for anything that it makes"
	case remove.op.Risk() == helve.R5:
		return nil, none + remove.label() + " is rated R5"
	case get == nil:
		return nil, none + "no GET is offered that could confirm what " + remove.label() + " would delete"
	}
	if why := get.whyNoObject(siblings); why != "" {
		return nil, none + get.label() + " " + why
	}
	undo := &removal{binding: b, get: get, remove: remove}
	if why := undo.whyNever(); why != "" {
		return nil, none + why
	}
	return undo, "inferred: " + remove.label()
}
