package helve_test

import (
	"context"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAPreviewShowsAFieldThatWasOmitted(t *testing.T) {
	type account struct {
		ID    int  `json:"id"`
		Admin bool `json:"admin,omitempty"`
	}
	read := func(_ context.Context, args account) (*account, error) { return &account{ID: args.ID}, nil }
	write := func(_ context.Context, args account) (account, error) { return args, nil }
	def := helve.Definition{Name: "update", Description: "Changes an account.", Risk: helve.R3}
	reg := helvetest.Registry(t, expect.Must(helve.Func(def, write, helve.WithBefore(read))))

	changes := helvetest.Preview(t, reg, "update", `{"id":1,"admin":true}`).Changes
	expect.JSON(t, expect.Text(changes), `[{"path":"/admin","after":true}]`)
}
