package jsontree

import (
	"strconv"
	"strings"
)

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Pointer returns the JSON Pointer of a path of keys and indexes.
func Pointer(path ...string) string {
	var b strings.Builder
	for _, token := range path {
		b.WriteByte('/')
		b.WriteString(escaper.Replace(token))
	}
	return b.String()
}

// SplitPointer is the inverse of Pointer.
func SplitPointer(pointer string) []string {
	path := strings.Split(pointer, "/")[1:]
	for i, token := range path {
		path[i] = unescaper.Replace(token)
	}
	return path
}

// At returns the value at a path of keys and indexes, or nil.
func (v *Value) At(path ...string) *Value {
	for _, token := range path {
		if i, err := strconv.Atoi(token); v.Is(Array) && err == nil && i >= 0 && i < len(v.Items) {
			v = v.Items[i]
		} else {
			v = v.Get(token)
		}
	}
	return v
}

// Locate calls visit with the path of each value in v and the offset at which
// that value ends in v.String(), inner values first.
func (v *Value) Locate(visit func(path []string, end int)) {
	var scratch []byte
	var walk func(v *Value, path []string, at int) int
	walk = func(v *Value, path []string, at int) int {
		if len(v.Items)+len(v.Members) == 0 {
			scratch = v.Append(scratch[:0])
			at += len(scratch)
		} else {
			// One byte, a bracket or a comma, comes before each part.
			for i, item := range v.Items {
				at = walk(item, append(path, strconv.Itoa(i)), at+1)
			}
			for _, m := range v.Members {
				scratch = AppendString(scratch[:0], m.Key)
				at = walk(m.Value, append(path, m.Key), at+len(scratch)+2)
			}
			at++
		}
		visit(path, at)
		return at
	}
	walk(v, nil, 0)
}
