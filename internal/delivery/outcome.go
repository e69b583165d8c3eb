// Package delivery decides what a source may say about a write. A plain error means that
// the write had no effect, so a source returns one only when it has evidence of that.
package delivery

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/helve/helve"
)

// Unknown returns the error for a write that may have taken effect.
func Unknown(what string) error {
	return &helve.Failure{
		Code:    helve.CodeOutcomeUnknown,
		Message: what + ". The call may or may not have taken effect. Do not repeat it; check first, or tell the user",
	}
}

// NotRun returns the error for a call that certainly did not run. It is a Failure, and
// wraps nothing, so that a registry does not take it for an interruption.
func NotRun(subject, why string) error {
	return &helve.Failure{Code: helve.CodeToolError, Message: subject + " did not run: " + why}
}

// Statuses that proxies send when a request was given up while the service had it.
const (
	statusBalancerClosed = 460 // AWS load balancers
	statusClientClosed   = 499 // nginx and gRPC gateways
)

// NoEffectStatuses are the HTTP statuses that an operator has listed as meaning, for one
// source, that a write had no effect.
type NoEffectStatuses []int

// Check returns an error if a status is not one that a refusal can have.
func (listed NoEffectStatuses) Check() error {
	for _, status := range listed {
		if status < 300 || status > 599 || status == http.StatusSeeOther {
			return fmt.Errorf("the status %d cannot mean that a write had no effect; list statuses from 300 to 599, except 303", status)
		}
	}
	return nil
}

// Covers reports whether a status shows that a write had no effect, because it is listed
// or because it means that everywhere.
func (listed NoEffectStatuses) Covers(status int) bool {
	if slices.Contains(listed, status) {
		return true
	}
	switch status {
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		// These ask for the request at another address. A 302 follows success and failure alike.
		return true
	case http.StatusRequestTimeout, statusBalancerClosed, statusClientClosed:
		// Timeout middleware sends 408 while its handler is still at work.
		return false
	}
	return status/100 == 4
}
