package rpc

import (
	"context"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/rpc/notes"
)

const newLogin = `{"user":"ada","phrase":"hidden-1","factors":[{"oneTimeCode":"hidden-2"}],"answer":"hidden-3"}`

func oldLogin() *notes.Login {
	return &notes.Login{User: "bob", Phrase: "hidden-4", Factors: []*notes.Login_SecondFactor{{OneTimeCode: "hidden-5"}}}
}

func TestARedactedFieldIsMaskedInArgumentsAndResults(t *testing.T) {
	var arguments, masked string
	watch := func(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
		result := next(ctx)
		arguments = string(req.MaskedArguments())
		masked = req.MaskedResult(result)
		return result
	}
	reg := helve.NewRegistry(helve.WithMiddleware(watch), helve.WithGate(new(helvetest.Approver)))
	expect.OK(t, reg.Add(Own{login: oldLogin()}.HelveTools()...))
	ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: helvetest.User})
	result := reg.Call(ctx, helve.Call{Name: "set_login", Arguments: []byte(newLogin)})

	expect.Contains(t, result.Text(), "hidden-4")
	expect.JSON(t, arguments, `{"user":"ada","phrase":"[secret]","factors":[{"oneTimeCode":"[secret]"}],"answer":"[secret]"}`)
	expect.JSON(t, masked, `{"user":"bob","phrase":"[secret]","factors":[{"oneTimeCode":"[secret]"}]}`)
}

func TestARedactedFieldIsNotQuotedInAFailure(t *testing.T) {
	reg := helvetest.Registry(t, Own{}.HelveTools()...)
	for _, wrong := range []string{`{"phrase":["hidden",1]}`, `{"factors":[{"one_time_code":{"a":"hidden"}}]}`} {
		expect.Lacks(t, helvetest.Fail(t, reg, "set_login", wrong, helve.CodeInvalidArguments), "hidden")
	}
}

func TestARedactedFieldIsMaskedInAPreview(t *testing.T) {
	reg := helvetest.Registry(t, Own{login: oldLogin()}.HelveTools()...)
	changes := expect.Text(helvetest.Preview(t, reg, "set_login", newLogin).Changes)
	expect.Contains(t, changes, "bob", "/phrase", "/factors")
	expect.Lacks(t, changes, "hidden")
}

func TestAStoredMessageMayHaveAFieldThatIsGone(t *testing.T) {
	var key *notes.Key
	schema := expect.Must(arguments.Compile(jsontree.MustParse(`{"type":"object"}`)))
	stored := jsontree.MustParse(`{"id":"7","gone":1}`)
	expect.OK(t, arguments.Restore(schema, stored, &key, helveDecodeClientGetArgs))
	expect.Equal(t, key.GetId(), 7)
}
