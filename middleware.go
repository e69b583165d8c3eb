package helve

import (
	"context"
	"time"
)

// Next goes on with a call. The context it is given is the one the tool gets.
type Next func(context.Context) Result

// Middleware wraps every call whose arguments have been accepted. It runs
// before the gate, and may refuse the call by returning a result without calling
// next, or retry it by calling next again. It is called concurrently.
//
// A stored call that a gate runs later does not pass through middleware again, and its
// context has none of the values that middleware added. See [WithStoredContext].
type Middleware func(ctx context.Context, req *Request, next Next) Result

// Observer is told of every call once it has its result, refused ones included.
// It is called concurrently, before the caller gets that result.
//
// It is also told of each try to run or undo a stored call. To count calls, leave out
// the reports whose Stage is after StageGate.
type Observer func(context.Context, Report)

// Report tells an observer how a call went.
type Report struct {
	Request  *Request
	Result   Result
	Start    time.Time
	Duration time.Duration
	// Stage is how far the call came.
	Stage Stage
}

// Stage is a step on the path of a call.
type Stage uint32

// The stages, in the order in which a call passes them.
const (
	StageLookup Stage = iota
	StageArguments
	StageMiddleware
	StageGate // the gate answered, with or without running the tool

	// The stages after StageGate report on a call that has a report of its own.

	StageStoredRun // the gate tried to run a call that it had stored
	StageUndo      // the gate tried to undo a call
)
