package openapi

import (
	"fmt"

	"github.com/helve/helve/endpoint"
)

// References let a small description stand for tools of any size. So loading has a budget
// in bytes, which each file that is read adds to.
const (
	baseBudget    = 32 << 20
	budgetPerByte = 16
	// stepBytes is what one step of a search through schemas counts.
	stepBytes = 16
	// An operation and a parameter count this much, besides their text.
	operationBytes = 512
	paramBytes     = 64
)

var errTooLarge = fmt.Errorf(
	"its tools would take more than %d MiB and %d times the size of its files; load fewer, by tag, method or path",
	baseBudget>>20, budgetPerByte)

// repeatedBytes returns the size of what an operation may have by reference, besides its input schemas.
func repeatedBytes(op endpoint.Operation) int {
	bytes := operationBytes + len(op.Definition.Description)
	for _, p := range op.Params {
		bytes += paramBytes + len(p.Name) + len(p.Description)
	}
	if op.Body != nil {
		bytes += len(op.Body.Description)
	}
	if op.Success != nil {
		bytes += len(op.Success.Schema)
	}
	return bytes
}
