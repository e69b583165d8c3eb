package sources

import (
	"context"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/connection"
)

// UseConnections says where people's own credentials are kept. Call it before Load.
func (l *Live) UseConnections(m *connection.Manager) { l.connections = m }

// publishPersonal notes which of the sources in service act as each person. l.mu must be held.
func (l *Live) publishPersonal() {
	byTool := map[string]*credentials{}
	var connectable []*connection.Source
	for _, s := range l.set.Sources {
		if s.credentials == nil || !s.credentials.arePersonal() {
			continue
		}
		for _, name := range names(s.Tools) {
			byTool[name] = s.credentials
		}
		if s.credentials.perUser != nil {
			connectable = append(connectable, s.credentials.perUser)
		}
	}
	l.personal.Store(&byTool)
	if l.connections != nil {
		l.connections.SetSources(connectable)
	}
}

// RequireCredentials is middleware that refuses a call which could not be sent as its
// principal, so that no one is asked to approve it. The source checks again when it sends.
func (l *Live) RequireCredentials(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
	name := req.Call().Name
	byTool := l.personal.Load()
	if byTool == nil || (*byTool)[name] == nil {
		return next(ctx)
	}
	if err := (*byTool)[name].check(ctx); err != nil {
		return helve.Result{Failure: &helve.Failure{Code: helve.CodeToolError, Message: name + " did not run: " + err.Error()}}
	}
	return next(ctx)
}
