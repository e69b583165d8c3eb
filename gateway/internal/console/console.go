// Package console is the gateway's web console: pages drawn on the server, in which
// people decide operations, try tools and read the audit log.
package console

import (
	"cmp"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"slices"

	"github.com/helve/helve/gateway/internal/router"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/connection"
	"github.com/helve/helve/internal/hosted"
)

//go:embed templates static
var files embed.FS

const (
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	maxForm  = 1 << 20
	pageSize = 50
)

// Config is what the console needs from the gateway.
type Config struct {
	Governor      *govern.Governor
	Authenticator access.Authenticator
	Authorizer    *access.Authorizer
	// URL is the gateway's, with no slash at its end.
	URL string
	// Connections is nil if no source can take each person's own credentials.
	Connections *connection.Manager
	// Status may be nil.
	Status func() hosted.Status
	// Base is the prefix of links, such as "" or "/helve". Requests arrive without it.
	Base string
	// Secure says that cookies need https.
	Secure bool
	Log    *slog.Logger
}

type console struct {
	Config
	templates *template.Template
	schemas   schemaCache
}

// Handler is the console.
type Handler struct {
	http.Handler
	// Patterns are those of its routes.
	Patterns []string
}

// New returns the console.
func New(config Config) Handler {
	c := &console{Config: config}
	c.Log = cmp.Or(c.Log, slog.Default())
	c.templates = template.Must(template.New("").Funcs(c.functions()).ParseFS(files, "templates/*.html"))

	private := new(router.Mux)
	for pattern, handler := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET /{$}":                                c.inbox,
		"GET /operations":                         c.operations,
		"GET /operations/{id}":                    c.operation,
		"POST /operations/{id}/{verb}":            c.decide,
		"POST /operations/{id}/undo-conversation": c.undoConversation,
		"GET /operations/{id}/undo-conversation":  c.planConversationUndo,
		"POST /operations/{id}/revise":            c.revise,
		"GET /operations/{id}/images/{part}":      c.storedImage,
		"GET /decisions/new":                      c.reviewSeveral,
		"POST /decisions":                         c.decideSeveral,
		"GET /status":                             c.status,
		"GET /undos/new":                          c.planUndo,
		"POST /undos":                             c.startUndo,
		"GET /undos/{id}":                         c.undoReport,
		"GET /grants":                             c.grants,
		"POST /grants/{id}/revoke":                c.revokeGrant,
		"GET /tools":                              c.tools,
		"GET /tools/{name}":                       c.tool,
		"POST /tools/{name}":                      c.tool,
		"GET /connections":                        c.connections,
		"GET /connections/{source}":               c.connection,
		"GET /connections/{source}/callback":      c.finishConnecting,
		"POST /connections/{source}/connect":      c.connect,
		"POST /connections/{source}/disconnect":   c.disconnect,
		"GET /audit":                              c.audit,
		"POST /audit/verify":                      c.audit,
		"GET /audit/export":                       c.export,
		"GET /overview":                           c.overview,
		"GET /tokens":                             c.tokens,
		"POST /tokens":                            c.createToken,
		"POST /tokens/revoke":                     c.revokeToken,
		"GET /people":                             c.people,
		"POST /people/end-sessions":               c.endSessions,
		"POST /sign-out":                          c.signOut,
		"/":                                       func(http.ResponseWriter, *http.Request) error { return errNoPage },
	} {
		private.Handle(pattern, c.handle(handler))
	}

	mux := new(router.Mux)
	mux.Handle("/", c.handle(c.admit(private)))
	mux.Handle("POST /sign-in", c.handle(c.signIn))
	mux.Handle("GET /sign-in/start", c.handle(c.beginSignIn))
	mux.Handle("GET "+CallbackPath, c.handle(c.finishSignIn))
	mux.HandleFunc("GET /sign-in", func(w http.ResponseWriter, r *http.Request) { c.askToSignIn(w, r, http.StatusOK, "/", "") })
	for _, name := range []string{"static/console.css", "static/console.js", "static/inbox.js", "static/form.css", "static/icon.svg"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, name) })
	}

	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(c.handle(func(http.ResponseWriter, *http.Request) error { return errForged }))
	return Handler{harden(origins.Handler(mux)), slices.Concat(mux.Patterns(), private.Patterns())}
}

func harden(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("Cache-Control", "no-store")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-Frame-Options", "DENY")
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		next.ServeHTTP(w, r)
	})
}
