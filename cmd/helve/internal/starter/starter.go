// Package starter makes a first configuration from an OpenAPI description.
package starter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/cmd/helve/internal/sources"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/internal/riskguess"
)

// longList is the number of tools past which a model should search for them.
const longList = 40

// Plan is what the configuration will say, and what it will then give.
type Plan struct {
	// Name is that of the source.
	Name string
	// OpenAPI is where the description is, as the configuration gives it.
	OpenAPI string
	// Server is where most requests go. Pinned says whether base_url sends all of them there.
	Server string
	Pinned bool

	Credentials Credentials
	// Raised are the GETs that seem to act, and Lowered the POSTs that seem only to read.
	Raised, Lowered []Risk

	Tools, Writes, Previewed, Undoable int
	Warnings                           []string
}

// Risk is a risk that is proposed for a tool.
type Risk struct {
	Tool string
	riskguess.Proposal
}

// Searches reports whether models will search for the tools, and not list them.
func (p *Plan) Searches() bool { return p.Tools > longList }

// New reads the description in a file or at a URL. baseURL may be empty.
func New(ctx context.Context, location, baseURL string) (*Plan, error) {
	// Nothing is called, so any address will do until the real one is known.
	p := &Plan{Name: "api", OpenAPI: location, Server: cmp.Or(baseURL, "http://localhost"), Pinned: true}
	source, err := p.load(ctx)
	if err != nil {
		return nil, err
	}
	if p.Tools == 0 {
		return nil, errors.New(strings.Join(append([]string{"the description gives no tools"}, p.Warnings...), "\n  "))
	}
	var otherServers []string
	if baseURL == "" {
		if otherServers, err = p.chooseServer(source.Operations); err != nil {
			return nil, err
		}
	}
	p.proposeRisks(source.Operations)
	if p.Raised != nil {
		// A GET that now counts as a write is no other write's preview, so count again.
		if _, err := p.load(ctx); err != nil {
			return nil, err
		}
	}

	data, err := document.Fetch(ctx, location, nil)
	if err != nil {
		return nil, err
	}
	root, err := document.Parse(data)
	if err != nil {
		return nil, err
	}
	p.Name = nameFrom(root.At("info", "title").Str())
	if p.Credentials, err = credentialsFor(root, p.Name, p.Server); err != nil {
		p.Warnings = append(p.Warnings, err.Error())
	}
	p.warnOfOtherHosts(otherServers)
	return p, nil
}

// warnOfOtherHosts names the addresses besides Server that the description has chosen. A user
// who has checked Server would not expect credentials to go anywhere else.
func (p *Plan) warnOfOtherHosts(otherServers []string) {
	for _, server := range otherServers {
		warning := "some requests go to " + document.Name(server) + ", with the same credentials"
		if p.Pinned {
			warning = "the description has some operations at " + document.Name(server) + ", but base_url applies to them too"
		}
		p.Warnings = append(p.Warnings, warning)
	}
	tokenURL := p.Credentials.tokenURL
	if tokenURL != "" && originOf(tokenURL) != originOf(p.Server) {
		p.Warnings = append(p.Warnings, "the client secret goes to "+document.Name(tokenURL)+", as the description says; check token_url")
	}
}

// originOf returns a URL's scheme and host.
func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return u.Scheme + "://" + u.Host
}

// load makes the tools from the very text that will be written, and counts them.
func (p *Plan) load(ctx context.Context) (*sources.Source, error) {
	var text bytes.Buffer
	if err := p.Write(&text); err != nil {
		return nil, err
	}
	c, err := config.Parse(text.Bytes())
	if err != nil {
		return nil, err
	}
	registry := helve.NewRegistry()
	live := sources.NewLive(registry)
	defer live.Close()
	if p.Warnings, err = live.Load(ctx, c, func() {}); err != nil {
		return nil, err
	}
	p.count(registry.Definitions(ctx))
	return live.Set().Sources[0], nil
}

func (p *Plan) count(tools []helve.Definition) {
	p.Tools, p.Writes, p.Previewed, p.Undoable = len(tools), 0, 0, 0
	for _, def := range tools {
		if def.Risk.IsRead() {
			continue
		}
		p.Writes++
		if def.Previewed {
			p.Previewed++
		}
		if def.Undoable {
			p.Undoable++
		}
	}
}

// chooseServer takes the server that the description names most often, and returns the others.
func (p *Plan) chooseServer(operations []endpoint.Operation) (others []string, _ error) {
	uses := map[string]int{}
	for _, op := range operations {
		uses[op.Server]++
	}
	servers := slices.Sorted(maps.Keys(uses))
	p.Server = slices.MaxFunc(servers, func(a, b string) int { return uses[a] - uses[b] })
	if !document.IsURL(p.Server) || strings.Contains(p.Server, "%7B") {
		return nil, errors.New("the description does not say where the API is; give that with --base-url URL")
	}
	// A description at a URL can change, and must not get to say where the credentials go.
	p.Pinned = len(uses) == 1 || uses[""] > 0 || document.IsURL(p.OpenAPI)
	return slices.DeleteFunc(servers, func(server string) bool { return server == p.Server || server == "" }), nil
}

// proposeRisks leaves alone the operations whose risk the description states.
func (p *Plan) proposeRisks(operations []endpoint.Operation) {
	for _, op := range operations {
		proposal, found := riskguess.Propose(op.Method, op.Path, op.Definition)
		switch {
		case !found || op.Definition.Risk != 0:
		case proposal.Risk.IsRead():
			p.Lowered = append(p.Lowered, Risk{op.Definition.Name, proposal})
		default:
			p.Raised = append(p.Raised, Risk{op.Definition.Name, proposal})
		}
	}
}

var (
	plainWord  = regexp.MustCompile(`^[a-z][a-z0-9_]{0,19}$`)
	fillerWord = regexp.MustCompile(`^(the|apis?|rest|http|web|swagger|openapi|specification|reference|v[0-9_]+)$`)
)

// nameFrom returns a short name for the API with a title, as "gitea" for "Gitea API".
func nameFrom(title string) string {
	const mostWords = 2
	var kept []string
	for word := range strings.FieldsSeq(strings.ToLower(title)) {
		word = strings.Join(naming.Words(word), "_") // without its punctuation
		if plainWord.MatchString(word) && !fillerWord.MatchString(word) && len(kept) < mostWords {
			kept = append(kept, word)
		}
	}
	return cmp.Or(strings.Join(kept, "_"), "api")
}
