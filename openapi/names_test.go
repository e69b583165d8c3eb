package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

// The names are pinned, since rules and stored calls have them.
func TestACutNameKeepsItsVerbAndNoun(t *testing.T) {
	file := write(t, "api.yaml", `
openapi: 3.0.3
paths:
  /apis/v1beta2/prioritylevelconfigurations:
    delete: {operationId: deleteFlowcontrolApiserverV1beta2CollectionPriorityLevelConfiguration}
    get: {operationId: short}
  /orgs/{org}/widgets:
    get: {operationId: inventory/list-widgets-that-were-recently-moved-between-warehouses-for-an-organization}
`)
	const deleteCut, listCut = "delete_flowcontrol_apiserver_v1beta2_co_63e2ee89", "inventory_list_widgets_that_were_recent_1a20f86c"
	for limit, want := range map[int]string{
		0: deleteCut + ", short, " + listCut,
		64: "delete_v1beta2_collection_priority_level_configuration_63e2 " + deleteCut +
			", short, inventory_list_widgets_between_warehouses_organization_1a20 " + listCut,
		48: "delete_collection_level_configuration_63e2 " + deleteCut + ", short, inventory_list_widgets_organization_1a20 " + listCut,
	} {
		var got []string
		for _, op := range expect.Must(openapi.Load(t.Context(), file, openapi.Options{MaxNameLength: limit})).Operations {
			got = append(got, strings.TrimSpace(fmt.Sprint(op.Definition.Name, " ", op.Definition.FormerName)))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("within %d, got %q", limit, strings.Join(got, ", "))
		}
	}
	_, err := openapi.Load(t.Context(), file, openapi.Options{MaxNameLength: 5})
	expect.Error(t, err, "from 24 to 64")
}
