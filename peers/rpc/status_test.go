package rpc

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"connectrpc.com/connect"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

// ownError is a program's own error, which may have a status.
type ownError struct{ status *status.Status }

func (ownError) Error() string                { return "the shelf is busy" }
func (e ownError) GRPCStatus() *status.Status { return e.status }

func TestAStatusIsFoundInAnyToolsError(t *testing.T) {
	gone := status.Error(codes.Unavailable, "gone")
	missing := status.Error(codes.NotFound, "missing")
	for name, test := range map[string]struct {
		err  error
		code helve.Code
		text string
	}{
		"wrapped":         {fmt.Errorf("saving: %w", missing), helve.CodeToolError, "saving: NOT_FOUND: missing"},
		"wrapped Connect": {fmt.Errorf("saving: %w", connect.NewError(connect.CodeInternal, errors.New("oops"))), helve.CodeOutcomeUnknown, "saving: INTERNAL: oops"},
		"joined":          {errors.Join(missing, gone), helve.CodeOutcomeUnknown, "NOT_FOUND: missing\nUNAVAILABLE: gone"},
		"too large":       {status.Error(codes.ResourceExhausted, "message larger than max"), helve.CodeOutcomeUnknown, "RESOURCE_EXHAUSTED"},
		"a new code":      {status.Error(99, "new"), helve.CodeOutcomeUnknown, "CODE_99: new"},
		"own":             {ownError{status.New(codes.Aborted, "")}, helve.CodeToolError, "ABORTED: the shelf is busy"},
		"own, with none":  {ownError{}, helve.CodeToolError, "the shelf is busy"},
		"a chosen code":   {errors.Join(&helve.Failure{Code: helve.CodeToolError, Message: "not sent"}, gone), helve.CodeToolError, "not sent"},
	} {
		t.Run(name, func(t *testing.T) {
			save := func(context.Context, struct{}) (string, error) { return "", test.err }
			reg := helvetest.Registry(t, expect.Must(helve.Func(helve.Definition{Name: "save", Risk: helve.R2}, save)))
			expect.Contains(t, helvetest.Fail(t, reg, "save", `{}`, test.code), test.text)
		})
	}
}

func TestNotFoundFromABeforeMeansThatThereIsNoSubject(t *testing.T) {
	preview := func(cause error) (shown helve.Preview, err error) {
		save := func(context.Context, struct{}) (string, error) { return "", nil }
		read := func(context.Context, struct{}) (string, error) { return "", cause }
		look := func(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
			if req.Risk().IsRead() {
				return next(ctx)
			}
			shown, err = req.Preview(ctx)
			return helve.Result{}
		}
		reg := helve.NewRegistry(helve.WithMiddleware(look))
		expect.OK(t, reg.Add(expect.Must(helve.Func(helve.Definition{Name: "save", Risk: helve.R2}, save, helve.WithBefore(read)))))
		reg.Call(t.Context(), helve.Call{Name: "save"})
		return shown, err
	}
	_, err := preview(status.Error(codes.NotFound, "missing"))
	expect.Contains(t, fmt.Sprint(err), "does not exist (NOT_FOUND: missing)")
	expect.Contains(t, expect.Must(preview(status.Error(codes.Unavailable, "gone"))).Note, "UNAVAILABLE: gone")
}
