package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/policy"
)

// Webhook is a govern.Webhook.
type Webhook struct {
	URL    string `json:"url" helve:"secret,pattern=^https?://"`
	Secret string `json:"secret,omitempty" helve:"secret"`
	Format string `json:"format,omitempty" helve:"enum=signed|slack"`
	// Approvers has groups with commas between them, as a rule's does.
	Approvers string   `json:"approvers,omitempty"`
	Events    []string `json:"events,omitempty" helve:"min=1,enum=pending|unknown|undo_failed|ended"`
}

// ForGovernor returns the webhook as a governor takes it.
func (w Webhook) ForGovernor() govern.Webhook {
	out := govern.Webhook{URL: w.URL, Secret: w.Secret, Format: govern.WebhookFormat(w.Format)}
	if w.Approvers != "" {
		out.Approvers = policy.Groups(w.Approvers)
	}
	for _, event := range w.Events {
		out.Events = append(out.Events, govern.Event(event))
	}
	return out
}

// joinApprovers rewrites the approvers of each rule and webhook as one text.
func (f *File) joinApprovers() error {
	var errs []error
	for _, section := range []string{"/rules", "/approval/webhooks"} {
		for i, entry := range f.tree.At(jsontree.SplitPointer(section)...).List() {
			given := entry.Get("approvers")
			if given == nil {
				continue
			}
			// An empty list is refused, or a slip would let anyone approve.
			groups, ok := Names(given)
			if !ok || len(groups) == 0 {
				errs = append(errs, f.Errorf(fmt.Sprint(section, "/", i, "/approvers"), "give the name of a group, or a list of such names"))
				continue
			}
			entry.Set("approvers", jsontree.NewString(strings.Join(groups, ",")))
		}
	}
	return errors.Join(errs...)
}

// Names reads one name or a list of names. It reports false for anything else, and for a
// name in a list that has a comma, which would be taken for two.
func Names(v *jsontree.Value) (names []string, ok bool) {
	items := []*jsontree.Value{v}
	if v.Is(jsontree.Array) {
		items = v.Items
	}
	for _, item := range items {
		isName := item.Is(jsontree.String) || item.Is(jsontree.Number)
		if !isName || strings.TrimSpace(item.Text) == "" || item != v && strings.Contains(item.Text, ",") {
			return nil, false
		}
		names = append(names, item.Text)
	}
	return names, true
}
