package endpoint

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/delivery"
	"github.com/helve/helve/internal/jsontree"
)

// Service says where requests go, and what goes with them.
type Service struct {
	// Handler serves requests in this process, with the call's principal in their
	// context. Give the application's router, so that its middleware applies.
	Handler http.Handler
	// BaseURL is where requests go if there is no Handler.
	BaseURL string
	// Transport replaces the default one, as for a client certificate.
	Transport http.RoundTripper

	// Header goes with every request. Secrets belong in Credentials.
	Header      http.Header
	Credentials []Credential

	// Timeout limits a call that has no timeout of its own: 30 seconds by default.
	Timeout time.Duration
	// MaxResponseBytes is how much of a response is read: 4 MiB by default.
	MaxResponseBytes int

	// NoEffectStatuses are statuses with which this service says that a write had no
	// effect, such as 503 from one that sheds load before it starts work. Otherwise only
	// a 4xx or a change of address means that, and any 5xx is outcome_unknown.
	NoEffectStatuses []int

	// Infer finds a before and an undo for the writes that state none, among the
	// operations that are given to Tools together.
	Infer bool
}

// Tools makes a tool of each operation. If any cannot be one, the error says why,
// and the tools of the others are returned with it.
func (s Service) Tools(operations ...Operation) ([]helve.Tool, error) {
	if err := s.check(); err != nil {
		return nil, fmt.Errorf("endpoint: %w", err)
	}
	s.Header = s.Header.Clone()
	s.Credentials = slices.Clone(s.Credentials)
	s.NoEffectStatuses = slices.Clone(s.NoEffectStatuses)
	s.MaxResponseBytes = cmp.Or(max(s.MaxResponseBytes, 0), 4<<20)
	bindings := make([]*binding, len(operations))
	errs := make([]error, len(operations))
	for i, op := range operations {
		op.Method = strings.ToUpper(op.Method)
		bindings[i], errs[i] = bind(&s, op)
	}
	siblings := newRoutes(bindings)
	var tools []helve.Tool
	for i, op := range operations {
		var tool helve.Tool
		if errs[i] == nil {
			tool, errs[i] = s.tool(bindings[i], siblings)
		}
		if errs[i] != nil {
			errs[i] = fmt.Errorf("%s %s: %w", op.Method, op.Path, errs[i])
			continue
		}
		tools = append(tools, tool)
	}
	return tools, errors.Join(errs...)
}

func (s *Service) check() error {
	if s.BaseURL != "" {
		if _, err := parseBase(s.BaseURL); err != nil {
			return err
		}
	}
	for name, values := range s.Header {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return fmt.Errorf("the header %q has a character that no header can hold", name)
		}
	}
	for _, c := range s.Credentials {
		if c.Value == nil || c.Name == "" || !slices.Contains([]Location{InHeader, InQuery, InCookie}, c.In) {
			return fmt.Errorf("the credential %q needs a name, a value and a place in a header, query or cookie", c.Name)
		}
	}
	return delivery.NoEffectStatuses(s.NoEffectStatuses).Check()
}

// parseBase does not quote the text, which may hold a password.
func parseBase(text string) (*url.URL, error) {
	base, err := url.Parse(text)
	switch {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("a base URL must start with http:// or https:// and a host")
	case base.User != nil || base.RawQuery != "" || base.Fragment != "":
		return nil, errors.New("a base URL cannot hold a user, a query or a fragment; give secrets as credentials")
	}
	return base, nil
}

// base returns what goes before an operation's path, or "" if nothing says where it is.
func (s *Service) base(op Operation) string {
	text := cmp.Or(s.BaseURL, op.Server)
	if s.Handler != nil {
		text = cmp.Or(text, "http://localhost")
	}
	base, err := parseBase(text)
	if err != nil {
		return ""
	}
	path := cmp.Or(strings.Trim(base.EscapedPath(), "/"), strings.Trim(op.BasePath, "/"))
	return strings.TrimSuffix(base.Scheme+"://"+base.Host+"/"+path, "/")
}

// supplies reports whether the service itself gives a parameter.
func (s *Service) supplies(in Location, name string) bool {
	for key := range s.Header {
		if in == InHeader && strings.EqualFold(key, name) {
			return true
		}
	}
	return slices.ContainsFunc(s.Credentials, func(c Credential) bool { return c.In == in && strings.EqualFold(c.Name, name) })
}

func (s *Service) tool(b *binding, siblings *routes) (helve.Tool, error) {
	op := b.op
	plan, err := b.plan(siblings)
	if err != nil {
		return helve.Tool{}, err
	}
	def := op.Definition
	def.InputSchema = b.inputSchema()
	schemaOption, err := b.schemaOption(def.InputSchema)
	if err != nil {
		return helve.Tool{}, err
	}
	def.Risk = op.Risk()
	def.LeaveDefaults = true
	def.Timeout = cmp.Or(def.Timeout, s.Timeout, 30*time.Second)
	if strings.TrimSpace(def.Description) == "" {
		def.Description = b.label()
	}
	def.Target = fmt.Sprintf("%s %s%s %.8x", op.Method, b.base, b.statedPath, sha256.Sum256([]byte(b.layout())))

	// The undo's own route is left out, so that a wrong one can be corrected and tried again.
	options := []helve.ToolOption{helve.WithUndoTarget(op.Method + " " + b.base + b.statedPath), schemaOption}
	if b.undo != nil {
		options = append(options, helve.WithUndo(b.takeBack))
	}
	tool, err := helve.New(def, b.call, options...)
	if err == nil && plan != nil {
		change.Attach(tool, func(p *change.Plan) { *p = *plan })
	}
	return tool, err
}

// call is the handler of an operation's tool.
func (b *binding) call(ctx context.Context, _ json.RawMessage) (any, error) {
	call := accepted.From(ctx)
	req, err := b.request(call.Tree)
	if err != nil {
		return nil, err
	}
	req.isRead = call.IsRead
	// A gate may lower a write's risk only to spare it an approval, which does not make it safe to repeat.
	req.mayRepeat = call.IsRead && b.op.Risk().IsRead()
	req.idempotencyKey = call.IdempotencyKey
	reply, err := b.service.send(ctx, req)
	if err != nil {
		return nil, err
	}
	if b.undo == nil && reply.unfit == "" && reply.notes == nil {
		return reply.result, nil
	}
	answer := accepted.Answer{Value: reply.result, Notes: reply.notes}
	if call.IsRead {
		answer.Unfit = reply.unfit
	} else if reply.unfit != "" {
		// The write has worked, even as an undo. But no undo may be made from a part of its response.
		answer.Structured = jsontree.NewObject()
	}
	if b.undo != nil {
		answer.Receipt = func(ctx context.Context) (json.RawMessage, error) { return b.receipt(ctx, reply, call.Tree) }
	}
	return answer, nil
}
