package weather

import (
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
)

func TestGetClimate(t *testing.T) {
	tools := helvetest.Registry(t, HelveTools()...)
	july := helvetest.Call[Climate](t, tools, "get_climate", `{"city":"Oslo","month":7}`)
	helvetest.Fail(t, tools, "get_climate", `{"city":"Oslo","month":13}`, helve.CodeInvalidArguments)
	helvetest.Golden(t, tools, "testdata/tools.json")

	if july.Celsius != 18 {
		t.Errorf("July in Oslo is %d", july.Celsius)
	}
}
