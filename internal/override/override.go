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

	// Before and Undo are as in an endpoint.Operation. Only the configuration can name a
	// tool in their place, so a description can never reach the tools of another source.
	Before string `json:"before,omitempty"`
	Undo   string `json:"undo,omitempty"`
	// Watch has dotted paths in what the before reads.
	Watch []string `json:"watch,omitempty" helve:"item_min=1"`
	// Skip leaves the tool out.
	Skip bool `json:"skip,omitempty"`
}

// Apply changes a definition. Before, Undo, Watch and Skip are the caller's to apply.
func (o Override) Apply(def *helve.Definition) {
	if o.Name != "" {
		def.Name = o.Name
		def.FormerName = "" // a tool that someone has named was never listed under a cut name
	}
	def.Title = cmp.Or(o.Title, def.Title)
	def.Description = cmp.Or(o.Description, def.Description)
	def.Risk = cmp.Or(o.Risk, def.Risk)
	def.Timeout = cmp.Or(o.Timeout, def.Timeout)

	setIfGiven(&def.Idempotent, o.Idempotent)
	setIfGiven(&def.Deferred, o.Deferred)
	setIfGiven(&def.Background, o.Background)
	setIfGiven(&def.ReturnDirect, o.ReturnDirect)
	setIfGiven(&def.Experimental, o.Experimental)

	// Work on a copy, since other definitions may share the map.
	metadata := helve.Metadata{}
	maps.Copy(metadata, def.Metadata)
	maps.Copy(metadata, o.Meta)
	if o.Category != "" {
		metadata["category"] = o.Category
	}
	if o.Type != "" {
		metadata["type"] = o.Type
	}
	if o.Priority != 0 {
		metadata["priority"] = o.Priority
	}
	if o.Tags != nil {
		metadata["tags"] = o.Tags
	}
	def.Metadata = metadata
}

func setIfGiven(flag, value *bool) {
	if value != nil {
		*flag = *value
	}
}
