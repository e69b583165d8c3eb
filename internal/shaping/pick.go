package shaping

import (
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// picking is the result of keeping only some paths.
type picking struct {
	value *jsontree.Value
	paths []*path
	root  *place
}

// path is one that was asked for.
type path struct {
	text  string
	found bool
	// reached is the deepest place at which it was looked for.
	reached *place
}

// place stands for all the values at one dotted path, in whichever items of whichever lists.
type place struct {
	prefix string
	// whole has the paths that end here, and below those that go on.
	whole, below []*path
	children     map[string]*place
	// keys are the first few that the objects here have.
	keys []string
	// hasValue says that something other than null or an empty list is here.
	hasValue bool
}

// maxKeys is how many of an object's keys a note can name.
const maxKeys = 100

// pick keeps the paths of a value. They pass through lists, and a key can itself hold dots.
func pick(v *jsontree.Value, texts []string) picking {
	p := picking{root: new(place)}
	for _, text := range texts {
		p.paths = append(p.paths, &path{text: plainPath(text), reached: p.root})
	}
	p.root.below = p.paths
	p.value = p.root.keep(v)
	return p
}

// plainPath takes out the marks of other path languages, which models write from habit.
func plainPath(text string) string {
	text = strings.NewReplacer("[*]", "", "[]", "").Replace(strings.TrimSpace(text))
	return strings.TrimPrefix(strings.TrimPrefix(text, "$."), ".")
}

func (p picking) foundAny() bool {
	return slices.ContainsFunc(p.paths, func(p *path) bool { return !p.isUnknown() })
}

// isUnknown reports whether the result shows that the path is wrong, which an empty list does not.
func (p *path) isUnknown() bool { return !p.found && p.reached.hasValue }

// child returns the place under a key, or nil if no path leads there.
func (p *place) child(key string) *place {
	child, known := p.children[key]
	if known {
		return child
	}
	child = &place{prefix: p.prefix + key + "."}
	for _, path := range p.below {
		switch {
		case path.text == p.prefix+key:
			child.whole = append(child.whole, path)
		case strings.HasPrefix(path.text, child.prefix):
			path.reached = child
			child.below = append(child.below, path)
		}
	}
	if child.whole != nil { // which holds the paths below it too
		for _, path := range slices.Concat(child.whole, child.below) {
			path.found = true
		}
	} else if child.below == nil {
		child = nil
	}
	if p.children == nil {
		p.children = map[string]*place{}
	}
	p.children[key] = child
	if len(p.keys) < maxKeys {
		p.keys = append(p.keys, key)
	}
	return child
}

func (p *place) keep(v *jsontree.Value) *jsontree.Value {
	if p.whole != nil || v.Is(jsontree.Null) {
		return v
	}
	if v.Is(jsontree.Array) {
		kept := jsontree.NewArray()
		for _, item := range v.Items {
			kept.Items = append(kept.Items, p.keep(item))
		}
		return kept
	}
	p.hasValue = true
	if !v.Is(jsontree.Object) {
		return v
	}
	kept := jsontree.NewObject()
	for _, m := range v.Members {
		if child := p.child(m.Key); child != nil {
			kept.Members = append(kept.Members, jsontree.Member{Key: m.Key, Value: child.keep(m.Value)})
		}
	}
	return kept
}

// unknownNote names the paths that lead nowhere, with the fields that exist in their place.
func (p picking) unknownNote(maxBytes int) []string {
	var unknown, existing []string
	var listed []*place
	for _, path := range p.paths {
		if !path.isUnknown() {
			continue
		}
		unknown = append(unknown, path.text)
		if slices.Contains(listed, path.reached) {
			continue
		}
		listed = append(listed, path.reached)
		for _, key := range path.reached.keys {
			existing = append(existing, path.reached.prefix+key)
		}
	}
	if unknown == nil {
		return nil
	}
	note := `These "_fields" are not in the result: ` + list(unknown, maxBytes/4) + "."
	if existing != nil {
		const lead = " It has: "
		note += lead + list(existing, maxBytes-len(note)-len(lead)-1) + "."
	}
	return []string{note}
}

// othersNote names the fields that were passed over.
func (p picking) othersNote(advice Advice, maxBytes int) []string {
	var others []string
	for places := []*place{p.root}; len(places) > 0; places = places[1:] {
		at := places[0]
		for _, key := range at.keys {
			if child := at.children[key]; child != nil {
				places = append(places, child)
			} else {
				others = append(others, at.prefix+key)
			}
		}
	}
	if others == nil {
		return nil
	}
	const lead = "Left out: "
	return []string{lead + list(others, maxBytes-len(lead)-len(advice)-2) + ". " + string(advice)}
}
