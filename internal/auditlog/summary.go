package auditlog

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve/internal/store"
)

// MaxSummarized is how many records a summary reads at most.
const MaxSummarized = 200_000

// These are outcomes that a summary tells apart, although their records do not.
const (
	// The first three are "denied" in a record, as is a call that a rule refused or that was
	// withdrawn with its token.
	DeniedByPerson   = "denied_by_person"
	CanceledByPerson = "canceled_by_person"
	EditedByPerson   = "edited_by_person"
	// ReadByHelve is a call that Helve made itself, to read what a write acts on.
	ReadByHelve = "read_by_helve"
)

// Summary says what became of the calls of a period.
type Summary struct {
	// Outcomes counts each call once: by its operation's latest state, or else by its answer.
	Outcomes map[string]int64
	// Runs has how long each run took, and RunsByTool the same for each tool.
	Runs       Durations
	RunsByTool map[string]Durations
	// Decisions has how long calls waited until people approved or denied them.
	Decisions Durations
	// CutAt is zero, unless the period has too many records. The summary then begins there.
	CutAt time.Time
}

// Durations are sorted.
type Durations []time.Duration

// Percentile returns the least duration that so many in a hundred do not exceed, or 0 if there are none.
func (d Durations) Percentile(p int) time.Duration {
	if len(d) == 0 {
		return 0
	}
	return d[(len(d)*p+99)/100-1]
}

// Summarize reads the log from its end back to a time.
func (l *Log) Summarize(ctx context.Context, since time.Time) (Summary, error) {
	if err := l.Flush(ctx); err != nil {
		return Summary{}, err
	}
	s := summarizer{
		Summary:    Summary{Outcomes: map[string]int64{}, RunsByTool: map[string]Durations{}},
		operations: map[string]fate{},
	}
	const step = 5000
	before := int64(math.MaxInt64)
	for read := step; ; read += step {
		events, err := l.db.Events(ctx, before, step)
		if err != nil {
			return Summary{}, err
		}
		// Replicas' clocks differ, so one early record does not end the period. A whole step of them does.
		var earliest int64
		for _, e := range events {
			if e.At >= since.UnixMicro() {
				s.add(e)
				earliest = e.At
			}
		}
		if len(events) < step || earliest == 0 {
			return s.sorted(), nil
		}
		if read >= MaxSummarized && earliest == events[step-1].At {
			s.CutAt = time.UnixMicro(earliest).UTC()
			return s.sorted(), nil
		}
		before = events[step-1].Seq
	}
}

// summarizer takes records newest first, so it knows an operation's fate when it comes to its call.
type summarizer struct {
	Summary
	operations map[string]fate
}

type fate struct {
	state     string
	decidedAt int64
}

// states are the outcomes that say where an operation stands.
var states = []string{"pending", "approved", "running", "succeeded", "failed", "unknown", "denied", "expired", "undoing", "undone", "undo_failed"}

func (s *summarizer) add(e store.Event) {
	if e.Duration > 0 {
		took := time.Duration(e.Duration) * time.Microsecond
		s.Runs = append(s.Runs, took)
		s.RunsByTool[e.Tool] = append(s.RunsByTool[e.Tool], took)
	}
	isState := e.Operation != "" && slices.Contains(states, e.Outcome)
	switch {
	case e.Kind == "call" && isState:
		s.addOperation(e)
	case e.Kind == "call" && strings.HasPrefix(e.DetailStart, "read by Helve for "):
		s.Outcomes[ReadByHelve]++
	case e.Kind == "call":
		s.Outcomes[e.Outcome]++
	case isState:
		s.addChange(e)
	}
}

func (s *summarizer) addChange(e store.Event) {
	f := s.operations[e.Operation]
	isWithdrawal := strings.HasPrefix(e.DetailStart, "withdrawn by ")
	isDecision := e.Kind == "decision" && e.HasActor && !isWithdrawal && (e.Outcome == "approved" || e.Outcome == "denied")
	if isDecision {
		f.decidedAt = e.At
	}
	switch {
	case f.state != "":
	case isDecision && e.Outcome == "denied":
		f.state = kindOfDenial(e)
	default:
		f.state = e.Outcome
	}
	s.operations[e.Operation] = f
}

// kindOfDenial says how a person ended an operation.
func kindOfDenial(e store.Event) string {
	switch {
	case strings.HasPrefix(e.DetailStart, "canceled by "):
		return CanceledByPerson
	case strings.HasPrefix(e.DetailStart, "edited by "):
		return EditedByPerson
	}
	return DeniedByPerson
}

func (s *summarizer) addOperation(call store.Event) {
	f := s.operations[call.Operation]
	delete(s.operations, call.Operation)
	if f.state == "" {
		f.state = call.Outcome
	}
	s.Outcomes[f.state]++
	// An approval under a grant has the time of its call, and no one waited for it.
	if call.Outcome == "pending" && f.decidedAt > call.At {
		s.Decisions = append(s.Decisions, time.Duration(f.decidedAt-call.At)*time.Microsecond)
	}
}

func (s *summarizer) sorted() Summary {
	slices.Sort(s.Runs)
	slices.Sort(s.Decisions)
	for _, runs := range s.RunsByTool {
		slices.Sort(runs)
	}
	return s.Summary
}
