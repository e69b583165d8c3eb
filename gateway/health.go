package gateway

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/helve/helve/internal/ledger"
)

// readyTimeout is how long the database has to answer for /readyz.
const readyTimeout = 2 * time.Second

// live answers for as long as the process serves.
func live(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") }

// ready answers 200 if this replica can use the database. Anyone may ask, so only the log says what is wrong.
func (g *Gateway) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	w.Header().Set("Cache-Control", "no-store")
	if err := g.checkDatabase(ctx); err != nil {
		g.config.Logger.WarnContext(ctx, "helve: not ready, since the database cannot be used", "error", err)
		http.Error(w, "not ready", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

// checkDatabase reads the database's format and keys. An answer alone is not enough: after
// another process has migrated it, or rotated it to a key that this one lacks, no call works here.
func (g *Gateway) checkDatabase(ctx context.Context) error {
	database := ledger.Of(g.governor)
	if err := database.DB.Ping(ctx); err != nil {
		return err
	}
	_, err := database.Keys.Reload(ctx)
	return err
}
