package gateway

import (
	"errors"
	"net/http"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/auditlog"
)

// recordFilter returns the filter in a request's query, or answers that it is faulty.
func recordFilter(w http.ResponseWriter, r *http.Request) (_ govern.RecordFilter, ok bool) {
	query := r.URL.Query()
	f := govern.RecordFilter{
		Principal: query.Get("principal"),
		Actor:     query.Get("actor"),
		Tool:      query.Get("tool"),
		Outcome:   query.Get("outcome"),
		Operation: query.Get("operation"),
	}
	var err error
	f.Since, f.Until, err = auditlog.ParsePeriod(query.Get("since"), query.Get("until"))
	if err != nil {
		fail(w, http.StatusBadRequest, err.Error())
	}
	return f, err == nil
}

func (g *Gateway) listRecords(w http.ResponseWriter, r *http.Request) {
	f, ok := recordFilter(w, r)
	if !ok {
		return
	}
	if f.Limit, f.Before, ok = paging(w, r, 100, 1000); !ok {
		return
	}
	records, err := g.governor.Records(r.Context(), f)
	var next int64
	if len(records) == f.Limit {
		next = records[f.Limit-1].Seq
	}
	g.respond(w, r, page("records", records, next), err)
}

func (g *Gateway) verify(w http.ResponseWriter, r *http.Request) {
	var earlier govern.Head
	if text := r.URL.Query().Get("head"); text != "" {
		if err := earlier.UnmarshalText([]byte(text)); err != nil {
			fail(w, http.StatusBadRequest, err.Error())
			return
		}
	}
	head, err := g.governor.Verify(r.Context(), earlier)
	if broken, ok := errors.AsType[*govern.ChainError](err); ok {
		fail(w, http.StatusConflict, broken.Error())
		return
	}
	g.respond(w, r, map[string]govern.Head{"head": head}, err)
}

func (g *Gateway) export(w http.ResponseWriter, r *http.Request) {
	f, ok := recordFilter(w, r)
	if !ok {
		return
	}
	format, err := access.ExportFormatNamed(r.URL.Query().Get("format"))
	if err != nil {
		fail(w, http.StatusBadRequest, err.Error())
		return
	}
	w.Header().Set("Content-Type", format.MediaType)
	if err := format.Write(g.governor, r.Context(), w, f); err != nil {
		g.config.Logger.ErrorContext(r.Context(), "helve: an export broke off", "error", err)
		panic(http.ErrAbortHandler) // so that a part is not taken for the whole
	}
}
