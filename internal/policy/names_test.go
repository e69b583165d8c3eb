package policy

import (
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestARuleCanMeanAToolByEitherName(t *testing.T) {
	call := callWith(`{"n":1}`)
	call.Tool = "delete_v1_webhook_ab12"
	call.FormerName = "delete_admission_v1_ab12cd34"
	for when, denies := range map[string]bool{
		`tool.name == NAME`:                                     true,
		`tool.name == NAME && args.n == 2`:                      false,
		`tool.name == NAME && args.missing == 2`:                true,
		`tool.name != NAME`:                                     false,
		`!(tool.name in ["other", NAME])`:                       false,
		`tool.name.startsWith("delete_") && tool.name != NAME`:  false,
		`!(tool.name.contains("webhook") && tool.name != NAME)`: true,
		`tool.name.startsWith("delete_admission")`:              true,
		`!tool.name.startsWith("delete_admission")`:             false,
		`tool.name.contains("webhook")`:                         true,
		`tool.name == "other"`:                                  false,
	} {
		for _, name := range []string{call.Tool, call.FormerName} {
			when := strings.ReplaceAll(when, "NAME", `"`+name+`"`)
			if got := denying(when).Decide(call).Refusal != ""; got != denies {
				t.Errorf("%s: denied is %t", when, got)
			}
		}
	}
	def := helve.Definition{Name: call.Tool, FormerName: call.FormerName}
	expect.Equal(t, denying(`tool.name == "`+call.FormerName+`"`).Review([]helve.Definition{def}), nil)
}
