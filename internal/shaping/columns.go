package shaping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// column stands for one field in all the items of a result, so that it is kept or left out
// of them all alike. The root column is the result itself.
type column struct {
	parent *column
	key    string
	// depth is 1 for a field of a record, which is an item of the main list or else the
	// result. It is 0 for what lies around the records.
	depth    int
	children []*column
	byKey    map[string]*column

	// bytes is what its plain values take, with their keys. Objects count in their own columns.
	bytes    int
	hasOther bool // some value is not a URL
	// isProtected says that it tells about the list, as a total or a cursor does.
	isProtected bool
	isDropped   bool
}

// tabulate returns the columns of a result that is to fit into room.
func tabulate(root *jsontree.Value, room int) *column {
	spine := spineOf(root)
	if spine == nil || !holdsObjects(spine[len(spine)-1]) {
		spine = []*jsontree.Value{root}
	}
	table := new(column)
	at := table
	protected := 0
	for i, wrapper := range spine[:len(spine)-1] {
		var next *column
		for _, m := range wrapper.Members {
			c := at.child(m.Key)
			if m.Value == spine[i+1] {
				c.depth = 0
				next = c
				continue
			}
			c.add(m)
			if bytes := memberSize(m); protected+bytes <= room/4 {
				c.isProtected = true
				protected += bytes
			}
		}
		at = next
	}
	at.addInside(spine[len(spine)-1])
	return table
}

func (c *column) child(key string) *column {
	if c.byKey[key] == nil {
		if c.byKey == nil {
			c.byKey = map[string]*column{}
		}
		c.byKey[key] = &column{parent: c, key: key, depth: c.depth + 1}
		c.children = append(c.children, c.byKey[key])
	}
	return c.byKey[key]
}

func (c *column) add(m jsontree.Member) {
	if holdsObjects(m.Value) {
		c.addInside(m.Value)
		return
	}
	c.bytes += memberSize(m)
	text := m.Value.Str()
	c.hasOther = c.hasOther || !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://")
}

func (c *column) addInside(v *jsontree.Value) {
	for _, item := range v.Items {
		c.addInside(item)
	}
	for _, m := range v.Members {
		c.child(m.Key).add(m)
	}
}

// holdsObjects reports whether a value is an object, or a list with one among its items.
func holdsObjects(v *jsontree.Value) bool {
	return v.Is(jsontree.Object) || slices.ContainsFunc(v.Items, func(item *jsontree.Value) bool { return item.Is(jsontree.Object) })
}

// path returns the column's place as "_fields" would name it.
func (c *column) path() string {
	var keys []string
	for ; c.parent != nil; c = c.parent {
		keys = append(keys, c.key)
	}
	slices.Reverse(keys)
	return strings.Join(keys, ".")
}

// walk visits the columns below c that may be changed. It goes below one if visit says so.
func (c *column) walk(visit func(*column) (descend bool)) {
	for _, child := range c.children {
		if !child.isProtected && visit(child) {
			child.walk(visit)
		}
	}
}

func (c *column) isIdentity() bool { return c.bytes > 0 && identifies(c.key) }

func (c *column) hasIdentity() bool { return slices.ContainsFunc(c.children, (*column).isIdentity) }

// identifiable returns the outermost nested objects that have an identity and more, with
// those that have most to lose first.
func (c *column) identifiable() (found []*column) {
	spare := map[*column]int{}
	c.walk(func(c *column) bool {
		if c.depth == 0 || !c.hasIdentity() {
			return true
		}
		c.eachButIdentity(func(extra *column) { spare[c] += extra.bytes })
		if spare[c] > 0 {
			found = append(found, c)
		}
		return false
	})
	slices.SortStableFunc(found, func(a, b *column) int { return cmp.Compare(spare[b], spare[a]) })
	return found
}

func (c *column) eachButIdentity(visit func(*column)) {
	c.walk(func(inner *column) bool {
		if inner.parent != c || !inner.isIdentity() {
			visit(inner)
		}
		return true
	})
}

// dropAllButIdentity returns how many bytes that saves, at the least.
func (c *column) dropAllButIdentity() (saved int) {
	c.eachButIdentity(func(extra *column) {
		extra.isDropped = true
		saved += extra.bytes
	})
	return saved
}

// leastUseful returns the fields that can be left out, in the order in which they should be.
// What identifies a record is not among them.
func (c *column) leastUseful() (fields []*column) {
	identityDepth := 0
	c.walk(func(c *column) bool {
		if c.bytes > 0 {
			fields = append(fields, c)
		}
		if c.isIdentity() && (identityDepth == 0 || c.depth < identityDepth) {
			identityDepth = c.depth
		}
		return true
	})
	fields = slices.DeleteFunc(fields, func(c *column) bool { return c.isIdentity() && c.depth == identityDepth })
	slices.SortStableFunc(fields, func(a, b *column) int {
		return cmp.Or(cmp.Compare(a.worth(), b.worth()), cmp.Compare(b.bytes*b.depth, a.bytes*a.depth))
	})
	return fields
}

// worth ranks kinds of field by how much a model would miss them.
func (c *column) worth() int {
	switch {
	case !c.hasOther:
		return 0 // an address, which the model cannot open
	case c.depth <= 2 && tellsState(c.key):
		return 3
	case c.isIdentity():
		return 2
	}
	return 1
}

// droppedPaths names what has been left out. An object that has lost everything is named once.
func (c *column) droppedPaths() []string {
	dropped, _ := c.dropped()
	slices.SortStableFunc(dropped, func(a, b *column) int { return cmp.Compare(a.depth, b.depth) })
	var paths []string
	for _, d := range dropped[:min(len(dropped), maxKeys)] {
		paths = append(paths, d.path())
	}
	return paths
}

func (c *column) dropped() (outermost []*column, isGone bool) {
	isGone = c.isDropped || c.bytes == 0
	for _, child := range c.children {
		inside, gone := child.dropped()
		outermost = append(outermost, inside[:min(len(inside), maxKeys)]...)
		isGone = isGone && gone
	}
	if isGone && c.parent != nil || c.isDropped {
		return []*column{c}, isGone
	}
	return outermost, isGone
}

// apply removes the dropped columns from a value, and the objects that this leaves empty. It
// reports whether nothing is left.
func (c *column) apply(v *jsontree.Value) (isEmpty bool) {
	if !v.Is(jsontree.Object) {
		isEmpty = v.Is(jsontree.Array)
		for _, item := range v.Items {
			isEmpty = c.apply(item) && isEmpty
		}
		return isEmpty
	}
	v.Members = slices.DeleteFunc(v.Members, func(m jsontree.Member) bool {
		child := c.byKey[m.Key]
		if !holdsObjects(m.Value) {
			return child.isDropped
		}
		return child.apply(m.Value) && child.depth > 0
	})
	return len(v.Members) == 0
}

// identifies reports whether a field's name is one that APIs use to tell things apart.
func identifies(key string) bool {
	switch strings.ToLower(strings.Trim(key, "_@$")) {
	case "id", "uid", "uuid", "guid", "key", "number", "sha", "code", "slug", "path", "namespace",
		"name", "full_name", "fullname", "display_name", "displayname", "login", "username", "title", "subject", "label":
		return true
	}
	return false
}

func tellsState(key string) bool {
	switch strings.ToLower(key) {
	case "state", "status", "phase", "type", "kind":
		return true
	}
	return false
}
