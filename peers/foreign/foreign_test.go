package foreign

import (
	"context"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/schemas"
)

func TestCommonTypesNeedNoDirective(t *testing.T) {
	const (
		id     = `"3f2b8c1e-6a4d-4e0b-9c57-1d2e3f4a5b6c"`
		when   = `"2026-01-31T09:30:00Z"`
		always = `"ID":1,"CreatedAt":` + when + `,"UpdatedAt":` + when + `,"total":"0.10000000000000000001","buyer":` + id + `,"page":"https://a.test/?q=1"`
		nulls  = `{` + always + `,"DeletedAt":null,"discount":null,"seller":null,"receipt":null,"note":null,"placed":null,"paid":null,"weights":[null],"place":null}`
		values = `{` + always + `,"DeletedAt":` + when + `,"discount":"-2","seller":` + id + `,"receipt":"/r","note":"","placed":"2026-01-31T09:30:00","paid":` + when + `,"weights":[1.5],"place":"(1.5,2)"}`
	)
	reflected := expect.Must(helve.Func(helve.Definition{Name: "reflected"}, func(_ context.Context, o Order) (Order, error) { return o, nil }))
	reg := helvetest.Registry(t, append(HelveTools(), reflected)...)
	for _, name := range []string{"echo", "reflected"} {
		expect.JSON(t, schemas.Call(t, reg, name, nulls), nulls)
		expect.JSON(t, schemas.Call(t, reg, name, values), values)
		asNumber := strings.Replace(nulls, `"0.10000000000000000001"`, `0.10000000000000000001`, 1)
		expect.JSON(t, schemas.Call(t, reg, name, asNumber), nulls)
		wrong := strings.NewReplacer(`"note":null`, `"note":"too long"`, `"0.1000`, `"x`).Replace(nulls)
		expect.Contains(t, helvetest.Fail(t, reg, name, wrong, helve.CodeInvalidArguments), "/note", "/total")
	}
}

func TestATimeOfDayNamesItsUnit(t *testing.T) {
	reg := helvetest.Registry(t, HelveTools()...)
	expect.JSON(t, schemas.Call(t, reg, "clock", `{"at":{"Microseconds":5}}`), `{"Microseconds":5}`)
	expect.JSON(t, schemas.Call(t, reg, "clock", `{"at":null}`), `null`)
	helvetest.Fail(t, reg, "clock", `{"at":930}`, helve.CodeInvalidArguments)
}
