// Package override has what an operator can change about a tool that comes from
// elsewhere, in the configuration or under x-helve.
package override

import (
	"cmp"
	"maps"
	"time"

	"github.com/helve/helve"
)

// Override has the options of a //helve:tool directive, and a few more.
type Override struct {
	Name        string     `json:"name,omitempty" helve:"pattern=^[A-Za-z_][A-Za-z0-9_-]{0,63}$"`
	Title       string     `json:"title,omitempty"`
	Description string     `json:"description,omitempty"`
	Risk        helve.Risk `json:"risk,omitzero"`

	Category string         `json:"category,omitempty"`
	Type     string         `json:"type,omitempty"`
	Priority int            `json:"priority,omitempty" helve:"min=1,max=10"`
	Tags     []string       `json:"tags,omitempty"`
	Meta     map[string]any `json:"meta,omitempty"`

	Timeout      time.Duration `json:"timeout,omitempty"`
	Idempotent   *bool         `json:"idempotent"`
	Deferred     *bool         `json:"deferred"`
	Background   *bool         `json:"background"`
	ReturnDirect *bool         `json:"return_direct"`
	Experimental *bool         `json:"experimental"`

	// Undo is for HTTP operations.
	Undo string `json:"undo,omitempty"`
	// Skip leaves the tool out.
	Skip bool `json:"skip,omitempty"`
}

// Apply changes a definition. Undo and Skip are the caller's to apply.
func (o Override) Apply(def *helve.Definition) {
	def.Name, def.Title, def.Description = cmp.Or(o.Name, def.Name), cmp.Or(o.Title, def.Title), cmp.Or(o.Description, def.Description)
	def.Risk, def.Timeout = cmp.Or(o.Risk, def.Risk), cmp.Or(o.Timeout, def.Timeout)
	for flag, value := range map[*bool]*bool{
		&def.Idempotent: o.Idempotent, &def.Deferred: o.Deferred, &def.Background: o.Background,
		&def.ReturnDirect: o.ReturnDirect, &def.Experimental: o.Experimental,
	} {
		*flag = *cmp.Or(value, flag)
	}
	metadata := helve.Metadata{}
	maps.Copy(metadata, def.Metadata)
	maps.Copy(metadata, o.Meta)
	set := func(key string, value any, given bool) {
		if given {
			metadata[key] = value
		}
	}
	set("category", o.Category, o.Category != "")
	set("type", o.Type, o.Type != "")
	set("priority", o.Priority, o.Priority != 0)
	set("tags", o.Tags, o.Tags != nil)
	def.Metadata = metadata
}
