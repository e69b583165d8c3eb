package endpoint_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestWhatHeadersSayReachesTheModel(t *testing.T) {
	for _, c := range []struct {
		status int
		header http.Header
		want   string
	}{
		{200, http.Header{"Link": {`<http://x/items/1?q=a>; rel="prev", <http://x/items/1?q=b,c&key=hunter22>; title="a,b"; rel="next last"`}, "X-Total-Count": {"45"}},
			`There is a next page: call again with q="b,c". Items in all: 45.`},
		{200, http.Header{"Link": {`</first>; rel=first`, `</more?after=9&key=hunter22>; rel=next`}}, "There is a next page, at /more?after=9&key=[secret] ."},
		{200, http.Header{"X-Next-Page": {"3"}, "X-Total": {"90"}, "X-Total-Pages": {"5"}}, "There is a next page: page=3. Items in all: 90. Pages: 5."},
		{206, http.Header{"Content-Range": {"0-24/319"}}, "Items in all: 319."},
		{206, http.Header{"Content-Range": {"bytes 0-24/319"}, "X-Total-Count": {"many"}, "Link": {`</style.css>; rel=preload`}}, ""},
		{201, http.Header{"Location": {"/items/8"}}, "The new item is at /items/8"},
		{202, http.Header{"Location": {"/jobs/4"}}, "The service has accepted the request (HTTP 202), and may not have finished it. Do not repeat it. Its state is at /jobs/4"},
	} {
		backend := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for name, values := range c.header {
				w.Header()[name] = values
			}
			w.WriteHeader(c.status)
			say(w, "[1]")
		})
		reg := tools(t, endpoint.Service{Handler: backend, Credentials: []endpoint.Credential{endpoint.APIKey(endpoint.InQuery, "key", "hunter22")}})
		result := reg.Call(t.Context(), helve.Call{Name: "read", Arguments: []byte(`{"id":"1","q":"a"}`)})
		expect.Equal(t, result.Text(), strings.TrimSpace("[1]\n"+c.want))
		expect.Equal(t, string(result.JSON()), "[1]")
	}
}

// readOver returns the result of a response of which only the start is read.
func readOver(t *testing.T, body string, limit int) helve.Result {
	backend := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { say(w, body) })
	return tools(t, endpoint.Service{Handler: backend, MaxResponseBytes: limit}).Call(t.Context(), helve.Call{Name: "read", Arguments: []byte(`{"id":"1"}`)})
}

func TestJSONOverTheResponseLimitKeepsItsWholeItems(t *testing.T) {
	const body = `{"total":3,"items":[{"id":1,"tags":["a"]},{"id":22222,"tags":["b","c"]},{"id":3}]}`
	for limit, want := range map[int]string{
		15: `{"total":3}`,
		30: `{"total":3,"items":[{"id":1}]}`,
		50: `{"total":3,"items":[{"id":1,"tags":["a"]}]}`,
		67: `{"total":3,"items":[{"id":1,"tags":["a"]}]}`,
	} {
		result := readOver(t, body, limit)
		expect.Equal(t, string(result.JSON()), want)
		expect.Contains(t, result.Text(), "\nTruncated: the response is over")
	}
}

func FuzzTheStartOfAResponse(f *testing.F) {
	f.Add(`{"a":[1,{"b":"c"}],"d":null}`, uint8(12))
	f.Fuzz(func(t *testing.T, body string, limit uint8) {
		result := readOver(t, body, int(limit)+1)
		expect.Equal(t, result.Failure, nil)
		expect.Equal(t, result.JSON() == nil || json.Valid(result.JSON()), true)
	})
}

func TestANoteGivesArgumentsOnlyIfTheyReachTheNextPage(t *testing.T) {
	var query []endpoint.Param
	for _, name := range []string{"page", "per_page", "sort"} {
		query = append(query, endpoint.Param{Name: name, In: endpoint.InQuery})
	}
	list := endpoint.Operation{Definition: helve.Definition{Name: "list"}, Method: "GET", Path: "/items", Params: query}
	for link, want := range map[string]string{
		"/items?after=abc&per_page=30&sort=id": ", at /items?after=abc&per_page=30&sort=id .",
		"/items/2?per_page=30":                 ", at /items/2?per_page=30 .",
		"/v2/items?after=abc&page=2":           ": call again with page=2.",
		"?page=2&per_page=30":                  ": call again with page=2 and per_page=30.",
	} {
		backend := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", "<"+link+">; rel=next")
			say(w, "[1]")
		})
		reg := helvetest.Registry(t, expect.Must(endpoint.Service{Handler: backend}.Tools(list))...)
		expect.Equal(t, reg.Call(t.Context(), helve.Call{Name: "list"}).Text(), "[1]\nThere is a next page"+want)
	}
}
