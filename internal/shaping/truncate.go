package shaping

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/helve/helve/internal/jsontree"
)

// sizes has the length of each list and object in a value, as compact JSON.
type sizes map[*jsontree.Value]int

func sizesOf(v *jsontree.Value) sizes {
	s := sizes{}
	s.of(v)
	return s
}

func size(v *jsontree.Value) int { return sizes(nil).of(v) }

// memberSize counts the key, the colon and a comma too.
func memberSize(m jsontree.Member) int { return keySize(m.Key) + size(m.Value) }

func keySize(key string) int { return quotedSize(key) + len(":,") }

func quotedSize(text string) int {
	if jsontree.SkipPlain(text, 0) == len(text) {
		return len(text) + len(`""`)
	}
	return len(jsontree.AppendString(nil, text))
}

// of returns the length of a value. A nil map remembers nothing.
func (s sizes) of(v *jsontree.Value) int {
	switch v.Kind {
	case jsontree.Null:
		return len("null")
	case jsontree.String:
		return quotedSize(v.Text)
	case jsontree.Bool, jsontree.Number:
		return len(v.Text)
	}
	if known, ok := s[v]; ok {
		return known
	}
	total := 1 // the brackets, less the last comma
	for _, item := range v.Items {
		total += s.of(item) + 1
	}
	for _, m := range v.Members {
		total += keySize(m.Key) + s.of(m.Value)
	}
	total = max(total, len("{}"))
	if s != nil {
		s[v] = total
	}
	return total
}

// smallest is room enough for any value once it is truncated.
const smallest = len(`"…"`)

// truncate returns the start of a value that fits into room, whatever its form.
func (s sizes) truncate(v *jsontree.Value, room int) *jsontree.Value {
	switch {
	case s.of(v) <= room:
		return v
	case v.Is(jsontree.Array):
		return s.truncateList(v, room)
	case v.Is(jsontree.Object):
		return s.truncateObject(v, room)
	}
	// A number with so many digits becomes text too, since a part of it would be another number.
	return jsontree.NewString(startOf(v.Text, room-smallest) + "…")
}

// startOf returns as much of a text as takes no more than room inside a JSON string.
func startOf(text string, room int) string {
	end := 0
	for end < len(text) {
		_, width := utf8.DecodeRuneInString(text[end:])
		if room -= quotedSize(text[end:end+width]) - len(`""`); room < 0 {
			break
		}
		end += width
	}
	return text[:end]
}

func (s sizes) truncateList(v *jsontree.Value, room int) *jsontree.Value {
	kept := jsontree.NewArray()
	room--
	for _, item := range v.Items {
		if s.of(item)+1 > room {
			break
		}
		kept.Items = append(kept.Items, item)
		room -= s.of(item) + 1
	}
	if kept.Items == nil && len(v.Items) > 0 && room > smallest {
		kept.Items = append(kept.Items, s.truncate(v.Items[0], room-1))
	}
	return kept
}

// truncateObject keeps the small members whole, and shares what is left among the large ones.
func (s sizes) truncateObject(v *jsontree.Value, room int) *jsontree.Value {
	const worthShowing = 40 // the least of a long value that is of use
	kept := jsontree.NewObject()
	room--
	needed := 0
	for _, m := range v.Members {
		if needed += keySize(m.Key) + min(s.of(m.Value), worthShowing); needed > room {
			break
		}
		kept.Members = append(kept.Members, m)
	}
	bySize := make([]*jsontree.Member, len(kept.Members))
	for i := range kept.Members {
		bySize[i] = &kept.Members[i]
		room -= keySize(bySize[i].Key)
	}
	slices.SortStableFunc(bySize, func(a, b *jsontree.Member) int { return cmp.Compare(s.of(a.Value), s.of(b.Value)) })
	for i, m := range bySize {
		m.Value = s.truncate(m.Value, room/(len(bySize)-i))
		room -= s.of(m.Value)
	}
	return kept
}
