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
	Failed     State = "failed"      // it was tried, and had no effect
	Unknown    State = "unknown"     // it may have had an effect, and a person must settle it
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
	// Back to pending if it turns out to lack approval. To unknown if a retry is called off.
	Approved: {Running, Pending, Denied, Unknown},
	// Back to approved only for the retry of an idempotent tool.
	Running:    {Succeeded, Failed, Unknown, Approved},
	Unknown:    {Succeeded, Failed},
	Succeeded:  {Undoing},
	UndoFailed: {Undoing, Undone, Succeeded}, // the last two when a person settles it
	// To unknown from these three if a try that was given up on turns out to have gone out.
	Undoing: {Undone, UndoFailed, Unknown},
	Undone:  {Unknown},
	Failed:  {Unknown},
}

func (s State) leadsTo(next State) bool { return slices.Contains(transitions[s], next) }

// isBusy reports whether a worker has yet to finish with an operation.
func (s State) isBusy() bool { return s == Approved || s == Running || s == Undoing }

func (s State) isAtRest() bool { return !s.isBusy() }

// hasEnded reports whether the model can be told how an operation came out.
func (s State) hasEnded() bool { return s != Pending && !s.isBusy() }

func (s State) needsPerson() bool { return s == Pending || s == Unknown || s == UndoFailed }

// takesRepeats reports whether the same call, made again, joins the operation.
func (s State) takesRepeats() bool {
	return s == Pending || s == Approved || s == Running || s == Unknown
}

// An operation is open while a worker or a person still has to act on it. Only closed
// ones are erased or pruned.
var (
	openStates   = []State{Pending, Approved, Running, Unknown, Undoing, UndoFailed}
	closedStates = []State{Succeeded, Failed, Denied, Expired, Undone}
)

func stateNames(states []State) (names []string) {
	for _, state := range states {
		names = append(names, string(state))
	}
	return names
}
