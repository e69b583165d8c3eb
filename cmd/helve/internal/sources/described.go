package sources

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/internal/panics"
	"github.com/helve/helve/keelbase"
	"github.com/helve/helve/openapi"
)

// described is what reading an HTTP source's description gave. It does not change.
type described struct {
	operations []endpoint.Operation
	warnings   []string
	openAPI    *openapi.Description // nil for KeelBase's
}

func (s *Source) isHTTP() bool { return s.OpenAPI != "" || s.KeelBase != "" }

func (s *Source) isDescribedAtURL() bool { return document.IsURL(s.OpenAPI + s.KeelBase) }

// readDescription reads a source's description, and changes nothing.
func (set *Set) readDescription(ctx context.Context, s *Source) (*described, error) {
	read, key := set.readOpenAPI, "/openapi"
	if s.KeelBase != "" {
		read, key = set.readKeelBase, "/keelbase"
	}
	var d *described
	err := panics.AsError(func() (err error) {
		d, err = read(ctx, s)
		return err
	})
	if err != nil {
		return nil, set.config.Errorf(s.at+key, "%v", err)
	}
	return d, nil
}

func (set *Set) readOpenAPI(ctx context.Context, s *Source) (*described, error) {
	d, err := openapi.Load(ctx, set.config.Path(s.OpenAPI), openapi.Options{
		Tags:       s.Only.Tags,
		Methods:    s.Only.Methods,
		Paths:      s.Only.Paths,
		RemoteRefs: s.RemoteRefs,
		Trusted:    s.Trusted,
		Header:     s.headerFor(s.OpenAPI),

		MaxNameLength: s.roomForNames(),
	})
	if err != nil {
		return nil, err
	}
	return &described{operations: d.Operations, warnings: d.Warnings, openAPI: d}, nil
}

// roomForNames returns how long a name can be after the source's prefix, or 0 if that is too
// short to keep a noun.
func (s *Source) roomForNames() int {
	if room := naming.MaxLength - len(s.Prefix); room >= naming.MinShortened {
		return room
	}
	return 0
}

func (set *Set) readKeelBase(ctx context.Context, s *Source) (*described, error) {
	data, err := document.Fetch(ctx, set.config.Path(s.KeelBase), s.headerFor(s.KeelBase))
	if err != nil {
		return nil, err
	}
	imported, err := keelbase.Import(data, keelbase.Options{Trusted: s.Trusted || !document.IsURL(s.KeelBase)})
	if err != nil {
		return nil, err
	}
	d := &described{operations: imported.Operations}
	for _, warning := range imported.Warnings {
		d.warnings = append(d.warnings, warning.String())
	}
	return d, nil
}

// lastDescription returns what an earlier set has read for a source, if it was read with the
// same settings. Under others it could have tools that the operator has since left out.
func (set *Set) lastDescription(s *Source) *described {
	settingsOf := func(s *Source) string {
		text, _ := json.Marshal([]any{s.Name, s.OpenAPI, s.KeelBase, s.Only, s.RemoteRefs, s.Trusted, s.Prefix}) // they came from JSON
		return string(text)
	}
	i := slices.IndexFunc(set.Sources, func(old *Source) bool { return settingsOf(old) == settingsOf(s) })
	if i < 0 {
		return nil
	}
	return set.Sources[i].described
}
