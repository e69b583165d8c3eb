package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/suggest"
)

const (
	// moreTools is how many tools a search names after those that it describes.
	moreTools = 25
	// pageSize is how many tags, or tools of a tag, one answer lists.
	pageSize = 80
)

// request is the arguments of search_tools.
type request struct {
	Query  string `json:"query,omitempty" helve:"max=4000,description=What the tool should do in a few words."`
	Limit  int    `json:"limit" helve:"default=5,min=1,max=20,description=How many tools to give with their schemas."`
	Name   string `json:"name,omitempty" helve:"max=200,description=A tool's exact name to get all of its description and schema."`
	Tag    string `json:"tag,omitempty" helve:"max=200,description=Only tools with this tag."`
	Offset int    `json:"offset,omitempty" helve:"min=0,description=Where to go on in a list of tags or of a tag's tools."`
}

// answer is the result of search_tools.
type answer struct {
	Tools []finding `json:"tools"`
	More  []mention `json:"more,omitempty"`
	// Tags has the number of tools for each tag.
	Tags map[string]int `json:"tags,omitempty"`
	Note string         `json:"note,omitempty"`
}

// mention is a tool in one line.
type mention struct {
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"`
}

func mentions(tools []helve.Definition) (list []mention) {
	for _, def := range tools {
		list = append(list, mention{Name: def.Name, Summary: summary(def)})
	}
	return list
}

// search is the handler of search_tools. All that it tells comes from the caller's own view.
func (d *disclosed) search(ctx context.Context, in request) (answer, error) {
	ctx = ctx.Value(callerKey{}).(context.Context) // it has the views that the call came through
	switch {
	case in.Name != "":
		return d.byName(ctx, strings.TrimSpace(in.Name))
	case in.Query != "":
		return d.byQuery(ctx, in)
	case in.Tag != "":
		return d.byTag(ctx, in.Tag, in.Offset), nil
	}
	return d.listTags(ctx, in.Offset), nil
}

func (d *disclosed) byName(ctx context.Context, name string) (answer, error) {
	if def, visible := d.index.tools.Lookup(ctx, name); visible {
		return answer{Tools: []finding{newFinding(def).within(maxFindingBytes)}}, nil
	}
	found, err := d.index.Find(ctx, name, moreTools)
	return answer{More: mentions(found), Note: "No tool has this name."}, err
}

func (d *disclosed) byQuery(ctx context.Context, in request) (out answer, _ error) {
	isWanted := func(def helve.Definition) bool { return in.Tag == "" || hasTag(def, in.Tag) }
	found, err := d.index.find(ctx, in.Query, in.Limit+moreTools, isWanted)
	switch {
	case err != nil:
		return out, err
	case found == nil && in.Tag != "":
		return answer{Note: "No tool with this tag matches. Try other words, or no tag."}, nil
	case found == nil:
		return answer{Note: "No tool matches. Try other words."}, nil
	}
	best := found[:min(len(found), in.Limit)]
	out.More = mentions(found[len(best):])
	out.Tools = compactFindings(best)
	if strings.EqualFold(best[0].Name, strings.TrimSpace(in.Query)) {
		out.Tools[0] = newFinding(best[0]).within(maxFindingBytes)
	}
	if out.More != nil || slices.ContainsFunc(out.Tools, func(f finding) bool { return f.Partial }) {
		out.Note = `Give "name" to get all of a tool that is partial or only named.`
	}
	return out, nil
}

func (d *disclosed) byTag(ctx context.Context, tag string, offset int) answer {
	all := d.index.tools.Definitions(ctx)
	tagged := slices.DeleteFunc(slices.Clone(all), func(def helve.Definition) bool { return !hasTag(def, tag) })
	if len(tagged) == 0 {
		hint := suggest.Hint(tag, slices.Sorted(maps.Keys(countTags(all))))
		return answer{Note: "No tool has this tag" + cmp.Or(hint, ".") + " Give no argument to list the tags."}
	}
	tools, next := page(tagged, offset)
	return answer{More: mentions(tools), Note: `Give "name" to get a tool's schema.` + next}
}

func (d *disclosed) listTags(ctx context.Context, offset int) answer {
	counts := countTags(d.index.tools.Definitions(ctx))
	if len(counts) == 0 {
		return answer{Note: `The tools have no tags. Give a "query".`}
	}
	tags, next := page(slices.Sorted(maps.Keys(counts)), offset)
	out := answer{Tags: map[string]int{}, Note: `Give "tag" to list its tools.` + next}
	for _, tag := range tags {
		out.Tags[tag] = counts[tag]
	}
	return out
}

// page returns a part of a list, and a sentence about the rest if there is any.
func page[T any](list []T, offset int) (part []T, next string) {
	part = list[min(offset, len(list)):]
	switch {
	case len(part) == 0:
		return nil, fmt.Sprintf(" The offset is past the end: there are %d in all.", len(list))
	case len(part) > pageSize:
		return part[:pageSize], fmt.Sprintf(` There are %d in all: give "offset": %d for the next.`, len(list), offset+pageSize)
	}
	return part, ""
}

// tagsOf returns a tool's tags, with its category as one of them.
func tagsOf(def helve.Definition) []string {
	tags := append([]string{def.Metadata.Category()}, def.Metadata.Tags()...)
	tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == "" })
	slices.Sort(tags)
	return slices.Compact(tags)
}

func hasTag(def helve.Definition, wanted string) bool {
	return slices.ContainsFunc(tagsOf(def), func(tag string) bool { return strings.EqualFold(tag, wanted) })
}

func countTags(tools []helve.Definition) map[string]int {
	counts := map[string]int{}
	for _, def := range tools {
		for _, tag := range tagsOf(def) {
			counts[tag]++
		}
	}
	return counts
}
