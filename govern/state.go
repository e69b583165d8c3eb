package govern

import "slices"

// State is where an operation stands.
type State string

// The states.
const (
	Pending    State = "pending"     // it waits for people
	Approved   State = "approved"    // it waits for a worker
	Running    State = "running"     // its tool has been called, or is about to be
	Succeeded  State = "succeeded"   // it ran
	Failed     State = "failed"      // it ran and failed
	Unknown    State = "unknown"     // it was interrupted, and a person must settle it
	Denied     State = "denied"      // a person or policy said no, and it never ran
	Expired    State = "expired"     // no one decided in time, and it never ran
	Undoing    State = "undoing"     // its undo is being tried
	Undone     State = "undone"      // it was taken back
	UndoFailed State = "undo_failed" // its undo has run out of tries
)

// transitions has every change of state that there is.
var transitions = map[State][]State{
	"":      {Pending, Approved, Running},
	Pending: {Approved, Denied, Expired},
	// Back to pending if policy now asks for more people. To unknown if a retry is called off.
	Approved: {Running, Pending, Denied, Unknown},
	// Back to approved only for the retry of an idempotent tool.
	Running:    {Succeeded, Failed, Unknown, Approved},
	Unknown:    {Succeeded, Failed},
	Succeeded:  {Undoing},
	Undoing:    {Undone, UndoFailed},
	UndoFailed: {Undoing},
}

func (s State) leadsTo(next State) bool { return slices.Contains(transitions[s], next) }

// isBusy reports whether a worker has yet to finish with an operation.
func (s State) isBusy() bool { return s == Approved || s == Running || s == Undoing }

func (s State) needsPerson() bool { return s == Pending || s == Unknown || s == UndoFailed }
