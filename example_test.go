package helve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/helve/helve"
)

func ExampleFunc() {
	type Sum struct {
		Numbers []int `json:"numbers" helve:"min=1,description=what to add"`
	}
	tool, err := helve.Func(helve.Definition{Name: "sum", Description: "Adds numbers.", Risk: helve.R0},
		func(_ context.Context, in Sum) (total int, _ error) {
			for _, n := range in.Numbers {
				total += n
			}
			return total, nil
		})
	if err != nil {
		log.Fatal(err)
	}
	reg := helve.NewRegistry()
	if err := reg.Add(tool); err != nil {
		log.Fatal(err)
	}
	result := reg.Call(context.Background(), helve.Call{Name: "sum", Arguments: json.RawMessage(`{"numbers":[1,"2",3.0]}`)})
	fmt.Println(result.Text(), result.Repairs)
	// Output: 6 [{/numbers/1 read a number out of a string} {/numbers/2 wrote a whole number as an integer}]
}

func ExampleNew() {
	schema := json.RawMessage(`{"type":"object","properties":{"unit":{"enum":["C","F"],"default":"C"}}}`)
	tool, err := helve.New(helve.Definition{Name: "settings", Description: "Shows the settings.", InputSchema: schema},
		func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
	if err != nil {
		log.Fatal(err)
	}
	reg := helve.NewRegistry()
	if err := reg.Add(tool); err != nil {
		log.Fatal(err)
	}
	fmt.Println(reg.Call(context.Background(), helve.Call{Name: "settings"}).Text())
	fmt.Println(reg.Call(context.Background(), helve.Call{Name: "settings", Arguments: json.RawMessage(`{"unit":"K"}`)}).Text())
	// Output:
	// {"unit":"C"}
	// Error (invalid_arguments): settings did not run. Correct its arguments and call it again:
	// - /unit: expected one of "C", "F", got "K"
}

func ExampleCall() {
	reg := helve.NewRegistry()
	_ = reg.Add(named(helve.Definition{Name: "ping"}))

	var call helve.Call
	if err := json.Unmarshal([]byte(`{"id":"c1","type":"function","function":{"name":"ping","arguments":"{}"}}`), &call); err != nil {
		log.Fatal(err)
	}
	reply, _ := json.Marshal(reg.Call(context.Background(), call))
	fmt.Println(string(reply))
	// Output: {"role":"tool","tool_call_id":"c1","content":"ping"}
}

func ExampleConfirm() {
	askUser := func(question string) bool { fmt.Println(question); return false }

	reg := helve.NewRegistry(helve.WithGate(helve.Confirm(func(_ context.Context, req *helve.Request) (bool, error) {
		return askUser(fmt.Sprintf("Run %s with %s?", req.Call().Name, req.MaskedArguments())), nil
	})))
	_ = reg.Add(named(helve.Definition{Name: "close_account", Risk: helve.R3}))
	fmt.Println(reg.Call(context.Background(), helve.Call{Name: "close_account"}).Text())
	// Output:
	// Run close_account with {}?
	// Error (denied): the user declined this call, so close_account did not run. Do not repeat it unless they ask
}

func ExampleMiddleware() {
	staffOnly := func(ctx context.Context, _ *helve.Request, next helve.Next) helve.Result {
		if p, _ := helve.PrincipalFrom(ctx); p.Attributes["team"] != "staff" {
			return helve.Result{Failure: &helve.Failure{Code: helve.CodeDenied, Message: "only staff may use this"}}
		}
		return next(ctx)
	}
	reg := helve.NewRegistry(helve.WithMiddleware(staffOnly))
	_ = reg.Add(named(helve.Definition{Name: "ping"}))
	fmt.Println(reg.Call(context.Background(), helve.Call{Name: "ping"}).Text())
	// Output: Error (denied): only staff may use this
}
