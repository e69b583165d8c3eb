// Package rpcstatus recognizes the errors of gRPC and Connect. It reads them by reflection,
// so that Helve imports neither, and so that it does not matter how a tool was made.
package rpcstatus

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// status is the code and the message of a failed call.
type status struct {
	code, message string
	err           error // the error that carries them
}

// codeNames are in the order of their numbers.
var codeNames = strings.Fields(`OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS
	PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE
	DATA_LOSS UNAUTHENTICATED`)

// refusingCodes are those with which a server says that it did nothing.
var refusingCodes = strings.Fields(`INVALID_ARGUMENT NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED RESOURCE_EXHAUSTED
	FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED UNAUTHENTICATED`)

// Text returns the text of err with each status in it as its code and message, such as
// "NOT_FOUND: no such note". What an error has added around a status stays.
func Text(err error) string {
	text := err.Error()
	for _, s := range all(err) {
		text = strings.Replace(text, s.err.Error(), s.code+": "+s.message, 1)
	}
	return text
}

// IsNotFound reports whether err has a status, and every one that it has is NOT_FOUND.
func IsNotFound(err error) bool {
	statuses := all(err)
	isOther := func(s status) bool { return s.code != "NOT_FOUND" }
	return len(statuses) > 0 && !slices.ContainsFunc(statuses, isOther)
}

// LeavesInDoubt reports whether err has a status after which a write may have taken effect.
func LeavesInDoubt(err error) bool {
	return slices.ContainsFunc(all(err), func(s status) bool {
		// A client reports a response that is over its own limit with this code too.
		isTooLarge := s.code == "RESOURCE_EXHAUSTED" && strings.Contains(s.message, "larger than")
		return isTooLarge || !slices.Contains(refusingCodes, s.code)
	})
}

// all returns the outermost status of err, or of each error that it joins.
func all(err error) (statuses []status) {
	if s, ok := read(err); ok {
		return []status{s}
	}
	switch err := err.(type) { //nolint:errorlint // this is the walk over the wrapped errors
	case interface{ Unwrap() error }:
		return all(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, joined := range err.Unwrap() {
			statuses = append(statuses, all(joined)...)
		}
	}
	return statuses
}

// read returns the status that err itself carries. The names of methods are constants here,
// since the linker would otherwise keep every exported method of the program.
func read(err error) (_ status, ok bool) {
	v := reflect.ValueOf(err)
	if v.Kind() == reflect.Invalid || isNilPointer(v) {
		return status{}, false
	}
	if !isType(v, "connectrpc.com/connect", "Error") {
		v = call(v.MethodByName("GRPCStatus"))
	}
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return status{}, false
	}
	code := call(v.MethodByName("Code"))
	message := call(v.MethodByName("Message"))
	if code.Kind() != reflect.Uint32 || message.Kind() != reflect.String {
		return status{}, false
	}
	s := status{code: codeName(code.Uint()), message: message.String(), err: err}
	if !isLibraryError(err) {
		s.message = err.Error() // a program's own error may say more than its status does
	}
	return s, true
}

func isLibraryError(err error) bool {
	v := reflect.ValueOf(err)
	return isType(v, "connectrpc.com/connect", "Error") || isType(v, "google.golang.org/grpc/internal/status", "Error")
}

func isNilPointer(v reflect.Value) bool { return v.Kind() == reflect.Pointer && v.IsNil() }

// isType reports whether v is a pointer to the named type.
func isType(v reflect.Value, pkg, name string) bool {
	return v.Kind() == reflect.Pointer && v.Type().Elem().PkgPath() == pkg && v.Type().Elem().Name() == name
}

// call returns the result of a method that takes nothing and returns one value. For any
// other method, or for none, it returns the zero Value.
func call(method reflect.Value) reflect.Value {
	if !method.IsValid() || method.Type().NumIn() != 0 || method.Type().NumOut() != 1 {
		return reflect.Value{}
	}
	return method.Call(nil)[0]
}

func codeName(code uint64) string {
	if code < uint64(len(codeNames)) {
		return codeNames[code]
	}
	return fmt.Sprint("CODE_", code)
}
