package helve

import (
	"fmt"
	"slices"
	"strings"
)

// StatusError returns the error of a gRPC or Connect call, given its code and message. The
// model reads both. If the code leaves open whether a write took effect, as UNAVAILABLE does,
// the call ends as [CodeOutcomeUnknown]. NOT_FOUND counts as [ErrNotFound].
//
// Generated code calls it for a function that takes or returns a protobuf message.
func StatusError(code uint32, message string, cause error) error {
	name := fmt.Sprint("CODE_", code)
	if int(code) < len(statusNames) {
		name = statusNames[code]
	}
	return &statusError{name: name, message: message, cause: cause}
}

// statusNames are in the order of their codes.
var statusNames = strings.Fields(`OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS
	PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE
	DATA_LOSS UNAUTHENTICATED`)

// refusingStatuses are those with which a server says that it did nothing.
var refusingStatuses = strings.Fields(`INVALID_ARGUMENT NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED RESOURCE_EXHAUSTED
	FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED UNAUTHENTICATED`)

type statusError struct {
	name, message string
	cause         error
}

func (e *statusError) Error() string { return e.name + ": " + e.message }
func (e *statusError) Unwrap() error { return e.cause }

func (e *statusError) Is(target error) bool { return target == ErrNotFound && e.name == "NOT_FOUND" }

func (e *statusError) leavesInDoubt() bool {
	// A client reports a response that is over its own limit with this code too.
	isTooLarge := e.name == "RESOURCE_EXHAUSTED" && strings.Contains(e.message, "larger than")
	return isTooLarge || !slices.Contains(refusingStatuses, e.name)
}
