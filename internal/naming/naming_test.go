package naming

import (
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestSnake(t *testing.T) {
	for name, want := range map[string]string{
		"GetCRMSummary": "get_crm_summary", "ListIDs": "list_ids", "listURLsByID": "list_urls_by_id", "HTTPServer": "http_server",
		"ToBase64Text": "to_base64_text", "repos/get-content": "repos_get_content", "already_snake": "already_snake",
	} {
		expect.Equal(t, Snake(name), want)
	}
}
