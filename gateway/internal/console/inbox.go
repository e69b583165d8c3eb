package console

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/store"
)

const (
	// maxFollowed is how many operations a page can ask to be shown although they wait no longer.
	maxFollowed = 4 * pageSize
	// maxChoices is how many values a filter offers.
	maxChoices = 200
)

// inboxKeys are the parts of a query that say which inbox is meant.
var inboxKeys = []string{"user", "tool", "conversation", "view", "after"}

// inboxPage is one page of what waits for someone, oldest first: those expire first, and a
// new card then moves no other.
type inboxPage struct {
	Cards []card
	// Total counts all that wait, and Matching those that the filters pick, on any page.
	Total, Matching int
	Filters         []inboxFilter
	// Next is where the next page begins, or 0.
	Next int64
	// Failed are recent writes that the reader approved, and that did not take effect.
	Failed []card

	query url.Values
}

// inboxFilter offers the values that waiting operations have.
type inboxFilter struct {
	Key, Label, Chosen string
	Choices            []filterChoice
}

type filterChoice struct {
	Value string
	Count int
}

func (c *console) inbox(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	all, err := c.Authorizer.Waiting(r.Context())
	if err != nil {
		return err
	}
	filter := govern.OperationFilter{Principal: query.Get("user"), Tool: query.Get("tool"), Conversation: query.Get("conversation")}
	matching := slices.DeleteFunc(slices.Clone(all), func(o store.Outline) bool { return !picks(filter, o) })
	data := inboxPage{Total: len(all), Matching: len(matching), Filters: inboxFilters(all, query), query: inboxQuery(query)}

	after, _ := strconv.ParseInt(query.Get("after"), 10, 64) // nonsense means the start
	listed := slices.DeleteFunc(matching, func(o store.Outline) bool { return o.Seq <= after })
	if len(listed) > pageSize {
		listed = listed[:pageSize]
		data.Next = listed[pageSize-1].Seq
	}
	operations, err := c.Authorizer.StillWaiting(r.Context(), filter, listed)
	if err != nil {
		return err
	}
	operations, err = c.withFollowed(r, operations)
	if err != nil {
		return err
	}
	for _, op := range operations {
		data.Cards = append(data.Cards, c.card(r, op, data.place()))
	}
	data.Failed, err = c.failedAfterApproval(r)
	if err != nil {
		return err
	}
	c.render(w, r, http.StatusOK, page{Name: "inbox", Section: "inbox", Title: "Inbox", Data: data})
	return nil
}

func picks(f govern.OperationFilter, o store.Outline) bool {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return is(f.Principal, o.Principal) && is(f.Tool, o.Tool) && is(f.Conversation, o.Conversation)
}

func inboxFilters(all []store.Outline, query url.Values) []inboxFilter {
	filter := func(key, label string, valueOf func(store.Outline) string) inboxFilter {
		f := inboxFilter{Key: key, Label: label, Chosen: query.Get(key)}
		counts := map[string]int{f.Chosen: 0}
		for _, o := range all {
			value := valueOf(o)
			if _, isKnown := counts[value]; isKnown || len(counts) <= maxChoices {
				counts[value]++
			}
		}
		delete(counts, "")
		for _, value := range slices.Sorted(maps.Keys(counts)) {
			f.Choices = append(f.Choices, filterChoice{value, counts[value]})
		}
		return f
	}
	return []inboxFilter{
		filter("user", "Person", func(o store.Outline) string { return o.Principal }),
		filter("tool", "Tool", func(o store.Outline) string { return o.Tool }),
		filter("conversation", "Conversation", func(o store.Outline) string { return o.Conversation }),
	}
}

// withFollowed adds the operations that the query asks to show. That is how a card keeps its
// place after it is decided, and comes to say what became of it.
func (c *console) withFollowed(r *http.Request, operations []govern.Operation) ([]govern.Operation, error) {
	ids := r.URL.Query()["show"]
	for _, id := range ids[:min(len(ids), maxFollowed)] {
		if slices.ContainsFunc(operations, func(op govern.Operation) bool { return op.ID == id }) {
			continue
		}
		op, err := c.Authorizer.Operation(r.Context(), id)
		if errors.Is(err, govern.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		operations = append(operations, op)
	}
	slices.SortFunc(operations, func(a, b govern.Operation) int { return cmp.Compare(a.Seq, b.Seq) })
	return operations, nil
}

// inboxQuery returns the part of a query that says which inbox is meant.
func inboxQuery(query url.Values) url.Values {
	kept := url.Values{}
	for _, key := range inboxKeys {
		if value := query.Get(key); value != "" {
			kept.Set(key, value)
		}
	}
	return kept
}

// inboxPath leads back to the inbox that a form names, with some operations shown in it.
func inboxPath(form url.Values, shown ...string) string {
	named, _ := url.ParseQuery(form.Get("inbox")) // what cannot be read is left out
	query := inboxQuery(named)
	query["show"] = shown
	return "/?" + query.Encode()
}

func (p inboxPage) place() place {
	if p.IsCompact() {
		return place{kind: inRow, inbox: p.Query()}
	}
	return place{kind: inInbox, inbox: p.Query()}
}

// IsCompact reports whether each operation gets a row in place of a card.
func (p inboxPage) IsCompact() bool { return p.query.Get("view") == "compact" }

// IsCapped reports whether there may be more than Total.
func (p inboxPage) IsCapped() bool { return p.Total == store.MaxOutlines }

// Query is that of this page.
func (p inboxPage) Query() string { return p.query.Encode() }

// With returns the path of this page with one part of its query changed.
func (p inboxPage) With(key, value string) string {
	query := maps.Clone(p.query)
	query.Set(key, value)
	return "/?" + inboxQuery(query).Encode()
}
