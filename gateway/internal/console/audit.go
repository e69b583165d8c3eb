package console

import (
	"errors"
	"net/http"
	"strings"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/auditlog"
)

var errNoAudit = refusal{http.StatusForbidden, "The audit log is for an admin whose token is not limited to some tools."}

// verdict is what a check of the log found.
type verdict struct {
	Head   govern.Head
	Broken *govern.ChainError
}

type auditPage struct {
	Records []recordRow
	Next    int64
	Verdict *verdict
}

// Damaged returns the numbers of the page's records that cannot be read.
func (p auditPage) Damaged() (seqs []int64) {
	for _, r := range p.Records {
		if r.Damaged {
			seqs = append(seqs, r.Seq)
		}
	}
	return seqs
}

// recordFilter reads the filters of the audit page, and of its export.
func (c *console) recordFilter(r *http.Request) (f govern.RecordFilter, err error) {
	query, err := c.tidyFilters(r)
	if err != nil {
		return f, err
	}
	f = govern.RecordFilter{
		Principal: query.Get("user"),
		Actor:     query.Get("actor"),
		Tool:      query.Get("tool"),
		Outcome:   outcomeNamed(query.Get("outcome")),
		Operation: query.Get("operation"),
	}
	f.Since, f.Until, err = auditlog.ParsePeriod(query.Get("since"), query.Get("until"))
	if err != nil {
		return f, refusal{http.StatusBadRequest, sentence(err.Error())}
	}
	return f, nil
}

// audit shows the log. It verifies only when a form asks, as that reads all of it.
func (c *console) audit(w http.ResponseWriter, r *http.Request) error {
	if !access.From(r.Context()).Audits() {
		return errNoAudit
	}
	data, err := c.readAudit(r)
	// A mistake in a form is shown above it, so that nothing has to be typed again.
	told, isMistake := errors.AsType[refusal](err)
	switch {
	case err == nil:
		told.status = http.StatusOK
	case !isMistake:
		return err
	}
	c.render(w, r, told.status, page{Name: "audit", Section: "audit", Title: "Audit log", Problem: told.text, Data: data})
	return nil
}

func (c *console) readAudit(r *http.Request) (data auditPage, _ error) {
	filter, err := c.recordFilter(r)
	if err != nil {
		return data, err
	}
	filter.Before = before(r)
	filter.Limit = pageSize + 1
	records, err := c.Governor.Records(r.Context(), filter)
	if err != nil {
		return data, err
	}
	if len(records) > pageSize {
		records = records[:pageSize]
		data.Next = records[pageSize-1].Seq
	}
	data.Records, err = c.recordRows(r.Context(), records)
	if err == nil && r.Method == http.MethodPost {
		data.Verdict, err = c.verify(r)
	}
	return data, err
}

func (c *console) verify(r *http.Request) (*verdict, error) {
	var earlier []govern.Head
	if text := strings.TrimSpace(r.PostForm.Get("head")); text != "" {
		earlier = make([]govern.Head, 1)
		if earlier[0].UnmarshalText([]byte(text)) != nil {
			return nil, refusal{http.StatusBadRequest, "An earlier head is written SEQ:MAC, as a verification shows it."}
		}
	}
	head, err := c.Governor.Verify(r.Context(), earlier...)
	if broken, ok := errors.AsType[*govern.ChainError](err); ok {
		return &verdict{Broken: broken}, nil
	}
	return &verdict{Head: head}, err
}

func (c *console) export(w http.ResponseWriter, r *http.Request) error {
	if !access.From(r.Context()).Audits() {
		return errNoAudit
	}
	filter, err := c.recordFilter(r)
	if err != nil {
		return err
	}
	format, err := access.ExportFormatNamed(r.URL.Query().Get("format"))
	if err != nil {
		return refusal{http.StatusBadRequest, sentence(err.Error())}
	}
	w.Header().Set("Content-Type", format.MediaType)
	w.Header().Set("Content-Disposition", `attachment; filename="helve-audit.`+format.Name+`"`)
	if err := format.Write(c.Governor, r.Context(), w, filter); err != nil {
		c.Log.WarnContext(r.Context(), "audit export was cut short", "error", err)
		panic(http.ErrAbortHandler) // so that part of the log cannot pass for all of it
	}
	return nil
}
