package shaping

import (
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// fitting makes a value smaller in steps, each of which loses more than the one before. It
// stops after the first that is enough.
type fitting struct {
	root *jsontree.Value
	room int
	// keepsFields says that the model has chosen the fields, so items go in their place.
	keepsFields bool

	// What was done, for the note.
	droppedEmpty     bool
	cutDown, leftOut []string
	itemsKept, items int
	wasTruncated     bool
}

func (f *fitting) fit() {
	steps := []func(){f.dropEmpty, f.cutDownObjects, f.dropFields, f.dropItems, f.truncate}
	if f.keepsFields {
		steps = []func(){f.dropEmpty, f.dropItems, f.truncate}
	}
	for _, step := range steps {
		if f.excess() <= 0 {
			return
		}
		step()
	}
}

// excess returns how many bytes must still go.
func (f *fitting) excess() int { return size(f.root) - f.room }

func (f *fitting) dropEmpty() { f.droppedEmpty = dropEmpty(f.root) }

// dropEmpty removes the members that hold nothing, and reports whether there were any. Zero
// and false say something, and an item keeps its place in its list.
func dropEmpty(v *jsontree.Value) (dropped bool) {
	for _, item := range v.Items {
		dropped = dropEmpty(item) || dropped
	}
	v.Members = slices.DeleteFunc(v.Members, func(m jsontree.Member) bool {
		dropped = dropEmpty(m.Value) || dropped
		isEmpty := m.Value.Text == "" && len(m.Value.Items)+len(m.Value.Members) == 0
		dropped = dropped || isEmpty
		return isEmpty
	})
	return dropped
}

// cutDownObjects leaves nested objects only what identifies them, the costliest first.
func (f *fitting) cutDownObjects() {
	table := tabulate(f.root, f.room)
	excess := f.excess()
	for _, c := range table.identifiable() {
		if excess <= 0 {
			break
		}
		excess -= c.dropAllButIdentity()
		f.cutDown = append(f.cutDown, c.path())
	}
	table.apply(f.root)
}

// dropFields leaves out the fields that say least for their size.
func (f *fitting) dropFields() {
	table := tabulate(f.root, f.room)
	excess := f.excess()
	var dropped []*column
	for _, c := range table.leastUseful() {
		if excess <= 0 {
			break
		}
		c.isDropped = true
		excess -= c.bytes
		dropped = append(dropped, c)
	}
	// One long text can free more than was needed, and then what went before it has room again.
	for _, c := range slices.Backward(dropped) {
		if excess+c.bytes <= 0 {
			c.isDropped = false
			excess += c.bytes
		}
	}
	f.leftOut = table.droppedPaths()
	table.apply(f.root)
}

// dropItems keeps as many of the first items of the main list as fit, and at least one.
func (f *fitting) dropItems() {
	spine := spineOf(f.root)
	if spine == nil {
		return
	}
	main := spine[len(spine)-1]
	kept := len(main.Items)
	for excess := f.excess(); excess > 0 && kept > 1; kept-- {
		excess -= size(main.Items[kept-1]) + 1
	}
	f.items = len(main.Items)
	f.itemsKept = kept
	main.Items = main.Items[:kept]
}

// spineOf returns the values that lead from a result to its main list, which is the last of
// them. That is a list which is more than half of the result, as a page's items are. It
// returns nil if there is none.
func spineOf(v *jsontree.Value) []*jsontree.Value {
	sizes := sizesOf(v)
	half := sizes.of(v) / 2
	spine := []*jsontree.Value{v}
	for !v.Is(jsontree.Array) {
		i := slices.IndexFunc(v.Members, func(m jsontree.Member) bool { return sizes.of(m.Value) > half })
		if i < 0 {
			return nil
		}
		v = v.Members[i].Value
		spine = append(spine, v)
	}
	return spine
}

func (f *fitting) truncate() {
	f.wasTruncated = true
	f.root = sizesOf(f.root).truncate(f.root, f.room)
}
