package console

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/auditlog"
)

// tone returns the class that colors a state or an outcome.
func tone(outcome any) string {
	switch fmt.Sprint(outcome) {
	case "ok", "succeeded", "signed", "approved", "reloaded", "up", "granted", "connected":
		return "good"
	case "pending", "unknown", "canceling", "retrying", "starting":
		return "warn"
	case "running", "undoing", "trying", "asked":
		return "busy"
	case "undone", "expired", "revoked", "disconnected", "pruning", "pruned", "erasing", "erased",
		"repeated", auditlog.CanceledByPerson, auditlog.EditedByPerson, auditlog.ReadByHelve, "":
		return "plain"
	}
	return "bad"
}

func meaning(risk helve.Risk) string {
	return map[helve.Risk]string{
		helve.R0: "Informational", helve.R1: "Read", helve.R2: "Low-risk write",
		helve.R3: "Write", helve.R4: "High impact", helve.R5: "Forbidden",
	}[risk.Effective()]
}

// stamp shows a time in UTC, so that all who read a record read the same.
func stamp(t time.Time) template.HTML { return timeElement(t, "") }

// relative is a stamp that the script turns into "5 minutes ago".
func relative(t time.Time) template.HTML { return timeElement(t, " data-relative") }

func timeElement(t time.Time, attribute string) template.HTML {
	t = t.UTC()
	return template.HTML(fmt.Sprintf(`<time datetime="%s"%s>%s UTC</time>`, t.Format(time.RFC3339), attribute, t.Format(time.DateTime))) //nolint:gosec // a time holds no markup
}

func duration(d time.Duration) string {
	switch {
	case d == 0:
		return "–"
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 2*time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

// count groups the digits of a number that is not negative.
func count(n any) string {
	digits := fmt.Sprintf("%d", n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// indent lays out a string or a raw message if it is JSON, and else leaves it as it is.
func indent(text any) string {
	raw := fmt.Appendf(nil, "%s", text)
	var laid bytes.Buffer
	// Deep nesting makes the indentation grow with the square of the text.
	if bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) > 500 || json.Indent(&laid, raw, "", "  ") != nil {
		return string(raw)
	}
	return laid.String()
}

// term is a piece of metadata, with the selector that picks its like if one is plain to write.
type term struct{ Text, Selector string }

func metadata(m helve.Metadata) (terms []term) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		var items []any
		encoded, _ := json.Marshal(m[key])
		if json.Unmarshal(encoded, &items) != nil {
			items = []any{m[key]}
		}
		for _, item := range items {
			if text, ok := item.(string); ok {
				terms = append(terms, term{key + "=" + text, key + "=" + strconv.Quote(text)})
			} else {
				encoded, _ = json.Marshal(item)
				terms = append(terms, term{Text: key + "=" + string(encoded)})
			}
		}
	}
	return terms
}
