package console

import (
	"errors"
	"net/http"
	"strings"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

var errNoAudit = refusal{http.StatusForbidden, "The audit log is for an admin whose token is not limited to some tools."}

// verdict is what a check of the log found.
type verdict struct {
	Head   govern.Head
	Broken *govern.ChainError
}

func recordFilter(r *http.Request) govern.RecordFilter {
	query := r.URL.Query()
	return govern.RecordFilter{Principal: query.Get("user"), Tool: query.Get("tool"), Outcome: query.Get("outcome"), Operation: query.Get("operation")}
}

// audit shows the log. It verifies only when a form asks, as that reads all of it.
func (c *console) audit(w http.ResponseWriter, r *http.Request) (err error) {
	if !access.From(r.Context()).Audits() {
		return errNoAudit
	}
	var data struct {
		Records []govern.Record
		Next    int64
		Verdict *verdict
	}
	if r.Method == http.MethodPost {
		if data.Verdict, err = c.verify(r); err != nil {
			return err
		}
	}
	filter := recordFilter(r)
	filter.Before, filter.Limit = before(r), pageSize+1
	if data.Records, err = c.Governor.Records(r.Context(), filter); err != nil {
		return err
	}
	if len(data.Records) > pageSize {
		data.Records, data.Next = data.Records[:pageSize], data.Records[pageSize-1].Seq
	}
	c.render(w, r, http.StatusOK, page{Name: "audit", Section: "audit", Title: "Audit log", Data: data})
	return nil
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
	w.Header().Set("Content-Type", "application/jsonl")
	w.Header().Set("Content-Disposition", `attachment; filename="helve-audit.jsonl"`)
	if err := c.Governor.Export(r.Context(), w, recordFilter(r)); err != nil {
		c.Log.WarnContext(r.Context(), "audit export was cut short", "error", err)
		panic(http.ErrAbortHandler) // so that part of the log cannot pass for all of it
	}
	return nil
}
