// Package panics keeps a fault in reading a description or in making tools from ending the process.
package panics

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// AsError calls do. If that panics, it logs the stack and returns an error instead.
// It does not cover the goroutines that do starts: each needs a call of its own.
func AsError(do func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			slog.Error("helve: recovered from a panic", "panic", p, "stack", string(debug.Stack()))
			err = fmt.Errorf("a fault in Helve: %v", p)
		}
	}()
	return do()
}
