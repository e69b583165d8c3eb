package auditlog

import (
	"maps"
	"slices"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/store"
)

// notFailures are the outcomes of calls and runs that do not count as failures.
var notFailures = []string{"ok", "repeated", "late", "pending", "approved", "running", "succeeded"}

// usageSums adds up records by hour and tool.
type usageSums map[usageKey]store.Usage

type usageKey struct {
	hour int64
	tool string
}

func (s usageSums) add(r *store.Record) {
	isCall := r.Kind == "call"
	ran := r.Duration > 0
	if !isCall && !ran {
		return
	}
	key := usageKey{time.UnixMicro(r.At).Truncate(time.Hour).UnixMicro(), r.Tool}
	if r.Outcome == string(helve.CodeUnknownTool) {
		key.tool = "" // a model can make up any number of names
	}
	u := s[key]
	u.Hour = key.hour
	u.Tool = key.tool
	if isCall {
		u.Calls++
		u.Repairs += r.Repairs
	}
	if ran {
		u.Runs++
		u.Duration += r.Duration
	}
	if !slices.Contains(notFailures, r.Outcome) {
		u.Failures++
	}
	s[key] = u
}

func (s usageSums) list() []store.Usage { return slices.Collect(maps.Values(s)) }
