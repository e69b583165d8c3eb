package sources

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/headertemplate"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// loadHTTP makes tools of a description that has been read.
func (set *Set) loadHTTP(s *Source, overrides *overrides) error {
	var err error
	if s.credentials, err = set.credentialsOf(s); err != nil {
		return err
	}
	service, err := set.service(s)
	if err != nil {
		return err
	}
	d := s.described
	operations := d.operations
	s.Description = d.openAPI
	for _, warning := range d.warnings {
		set.warn(s, "%s", warning)
	}
	if perUser := s.credentials.perUser; perUser != nil {
		perUser.Addresses = s.addresses(operations)
	}
	var kept []endpoint.Operation
	var overridden []applied
	for _, op := range operations {
		a := overrides.apply(s, &op.Definition)
		// An operator who overrides an argument expects the tool to have it.
		op.AskFor = slices.Collect(maps.Keys(a.arguments))
		if !a.skip {
			kept = append(kept, a.withRoutes(op))
			overridden = append(overridden, a)
		}
	}

	if _, err := service.Tools(); err != nil {
		return set.config.Errorf(s.at, "%v", err)
	}
	// They go together, so that one operation can be another's before or undo. Each gives
	// either a tool or an error, in their order.
	tools, err := service.Tools(kept...)
	failures := unjoin(err)
	for i, op := range kept {
		a := overridden[i]
		if len(tools) > 0 && tools[0].Definition().Name == op.Definition.Name {
			s.attach(tools[0], a.steps, strings.EqualFold(op.Method, http.MethodPut))
			if err := overrides.show(s, tools[0], a.shown); err != nil {
				return err
			}
			s.Tools = append(s.Tools, tools[0])
			s.Operations = append(s.Operations, op)
			set.warnOfFutileUndo(s, op, tools[0].Definition(), a.undo)
			tools = tools[1:]
			continue
		}
		if a.at != "" {
			// An override names this tool, so the operator expects it. A warning would not do.
			return set.config.Errorf(a.at, "%v", failures[0])
		}
		set.warn(s, "skipped %v", failures[0])
		failures = failures[1:]
	}
	if len(s.Tools) == 0 && !s.wasDown {
		set.warn(s, "this source gives no tools")
	}
	return nil
}

// addresses returns where the requests of some operations go.
func (s *Source) addresses(operations []endpoint.Operation) (addresses []string) {
	for _, op := range operations {
		addresses = append(addresses, strings.TrimSuffix(cmp.Or(s.BaseURL, op.Server), "/"))
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// warnOfFutileUndo warns of an undo that was stated, and that the tool did not get since it could never work.
func (set *Set) warnOfFutileUndo(s *Source, op endpoint.Operation, made helve.Definition, stated config.Step) {
	switch {
	case op.Undo == "" || op.Undo == config.None || made.Undoable:
	case stated.At != "":
		set.warn(s, "%v", set.config.Errorf(stated.At, "%s cannot be undone: %s", made.Name, made.UndoNote))
	default:
		set.warn(s, "%s cannot be undone: %s", made.Name, made.UndoNote)
	}
}

// unjoin returns the errors that errors.Join was given.
func unjoin(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	return []error{err}
}

// headerFor returns the source's headers if its description is on the host that they are for.
// It leaves out those that name a principal, since a description is read for no one.
func (s *Source) headerFor(location string) http.Header {
	at, err := url.Parse(location)
	base, baseErr := url.Parse(cmp.Or(s.BaseURL, location))
	header := http.Header{}
	for name, value := range s.Headers {
		if err == nil && baseErr == nil && at.Scheme == base.Scheme && at.Host == base.Host && !headertemplate.Is(value) {
			header.Set(name, value)
		}
	}
	return header
}

func (set *Set) service(s *Source) (endpoint.Service, error) {
	service := endpoint.Service{BaseURL: s.BaseURL, Header: http.Header{}, Timeout: s.Timeout, MaxResponseBytes: s.MaxResponseBytes}
	// With no operations, Tools only checks the service's own settings.
	if _, err := service.Tools(); err != nil {
		return service, set.config.Errorf(s.at+"/base_url", "%v", err)
	}
	service.NoEffectStatuses = s.NoEffectStatuses
	service.Infer = s.Infer
	for name, value := range s.Headers {
		at := s.at + jsontree.Pointer("headers", name)
		if _, err := (endpoint.Service{Header: http.Header{name: {value}}}).Tools(); err != nil {
			return service, set.config.Errorf(at, "%v", err)
		}
		switch {
		case headertemplate.Is(value): // it is among the source's credentials
		case !s.isPublicHeader(name) && (secret.IsName(name) || set.config.FromVariable(at)):
			service.Credentials = append(service.Credentials, endpoint.APIKey(endpoint.InHeader, name, value))
		default:
			service.Header.Set(name, value)
		}
	}
	service.Credentials = append(service.Credentials, s.credentials.forService()...)
	// Without base_url, the description says where requests go. One at a URL can change,
	// and could then send the credentials to any host.
	if s.BaseURL == "" && service.Credentials != nil && document.IsURL(s.OpenAPI+s.KeelBase) && !s.Trusted {
		return service, set.config.Errorf(s.at, "a source with credentials and a description at a URL needs base_url, or trusted: true")
	}
	return service, nil
}
