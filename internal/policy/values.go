package policy

import (
	"strconv"

	"github.com/helve/helve/internal/jsontree"
)

// native returns JSON as CEL's values. A whole number is an integer however it is
// written, and keeps all its digits.
func native(v *jsontree.Value) any {
	switch {
	case v.Is(jsontree.Number):
		digits, _ := jsontree.Whole(v.Text)
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return n
		}
		if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
			return n
		}
		f, _ := strconv.ParseFloat(v.Text, 64)
		return f
	case v.Is(jsontree.Array):
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = native(item)
		}
		return items
	case v.Is(jsontree.Object):
		members := make(map[string]any, len(v.Members))
		for _, m := range v.Members {
			members[m.Key] = native(m.Value)
		}
		return members
	}
	return v.Any()
}
