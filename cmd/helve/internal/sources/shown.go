package sources

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/shaping"
)

// shown is what the overrides of one tool say of how a model sees it.
type shown struct {
	fields    []string
	arguments arguments.Overrides
	// givenAt has the JSON Pointers of the overrides of each argument.
	givenAt map[string][]string
}

// take lets an override replace what it gives.
func (sh *shown) take(o config.Override, at string, c *config.Config) {
	if o.Fields != nil {
		sh.fields = o.Fields
	}
	if sh.arguments == nil && o.Arguments != nil {
		sh.arguments = arguments.Overrides{}
		sh.givenAt = map[string][]string{}
	}
	for path, later := range o.Arguments {
		pointer := at + jsontree.Pointer("arguments", path)
		merged := sh.arguments[path]
		merged.Secret = cmp.Or(later.Secret, merged.Secret)
		merged.Description = cmp.Or(later.Description, merged.Description)
		if later.Fixed != nil {
			merged.Fixed = later.Fixed
		}
		if merged.Secret == nil && c.FromVariable(pointer+"/fixed") {
			merged.Secret = new(true) // as a header's value from a variable is
		}
		sh.arguments[path] = merged
		sh.givenAt[path] = append(sh.givenAt[path], pointer)
	}
}

// show gives a tool that has just been made its shaping, and the overrides of its arguments.
// A glob may name an argument that only some of its tools have, so that is no error yet.
func (o *overrides) show(s *Source, tool helve.Tool, sh shown) error {
	given := shaping.Overrides{Arguments: sh.arguments}
	if s.Shape || sh.fields != nil {
		given.Settings = &shaping.Settings{MaxBytes: cmp.Or(s.MaxResultBytes, shaping.DefaultBytes), DefaultFields: sh.fields}
	}
	if given.Settings == nil && given.Arguments == nil {
		return nil
	}
	unfit := shaping.Attach(tool, given)
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(sh.givenAt)) {
		pointers := sh.givenAt[path]
		err := unfit[path]
		if err != nil {
			err = fmt.Errorf("in %s, %w", tool.Definition().Name, err)
		}
		if err != nil && !errors.Is(err, arguments.ErrNoArgument) {
			errs = append(errs, o.config.Errorf(pointers[len(pointers)-1], "%v", err))
		}
		for _, at := range pointers {
			if _, seen := o.unmatched[at]; !seen || err == nil {
				o.unmatched[at] = err
			}
		}
	}
	return errors.Join(errs...)
}
