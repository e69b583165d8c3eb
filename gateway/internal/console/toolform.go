package console

import (
	"crypto/rand"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// toolForm is the form that calls a tool, filled in with what was last sent.
//
// An argument is sent as "arg.KEY", and a value inside one as "arg/" and its path. The path has
// keys, the ids of items, and the numbers of branches. These go before an input's name:
//
//	null.    its box that sends null
//	empty.   its box that sends an empty list
//	items.   the id of each item of a list
//	branch.  the name of the branch that was chosen
//	kept.    its sealed secrets
//	drop.    its box that forgets a kept secret
//
// The buttons "add" and "remove" send the name of a list and of an item.
type toolForm struct {
	Root *input
	// JSON is the text area under "Send JSON instead", and IsJSON says that its button was pressed.
	JSON   *input
	IsJSON bool
	// Once is drawn anew with each form, so that the same form sent twice can be recognized.
	Once string
	// CutAt is the level at which lists and objects are typed as JSON, or 0.
	CutAt int
	// IsHeldBack says that the person asked for a call, and an input's flaw prevented it.
	IsHeldBack bool

	sent   url.Values
	layout *formLayout
	keeper secretKeeper
	// room is how many more inputs the form's lists can have.
	room    int
	growing *growingList
	// byPointer has the input of each place in the arguments.
	byPointer map[string]*input
}

const formIsFull = "The form has no room for more items. Send JSON instead."

func newToolForm(layout *formLayout, sent url.Values, keeper secretKeeper) *toolForm {
	form := &toolForm{Once: rand.Text(), CutAt: layout.cutAt, sent: sent, layout: layout, keeper: keeper}
	// A script may post "json" alone, or plain arguments for a tool whose form begins with a choice.
	form.IsJSON = sent.Get("send") == "json" || sent.Has("json") && !sent.Has("once")
	root := layout.root
	isSent := func(argument *control) bool { return sent.Has("arg." + escapeName(argument.key)) }
	if root.Kind == kindChoice && slices.ContainsFunc(layout.flat.inner, isSent) {
		root = layout.flat
	}
	form.room = maxInputs - max(root.size, len(root.inner))
	form.Root = form.fill(root, "arg", "")
	if form.growing != nil {
		form.grow(form.growing)
	}
	if root.Kind == kindChoice {
		form.Root.Label = "Arguments"
	}

	form.JSON = &input{control: control{Kind: kindJSON, Label: "Arguments", Default: "{}", types: jsonschema.ObjectType, hasSecretPart: root.hasSecretPart}, Name: "json"}
	form.fillJSON(form.JSON)
	return form
}

// wantsRedraw reports whether the form was sent to add or remove an item, and not to call the tool.
func (form *toolForm) wantsRedraw() bool { return form.sent.Has("add") || form.sent.Has("remove") }

// fill returns the input of a control. The names of the inputs inside it are made from its path.
func (form *toolForm) fill(c *control, name, path string) *input {
	in := &input{control: *c, Name: name}
	in.IsNull = c.Nullable && form.sent.Has("null."+name)
	if path != "" && (c.hasInner() || c.Kind == kindFixed) && form.sent.Has(name) {
		in.Kind = kindJSON // any value can be posted whole
	}
	switch in.Kind {
	case kindObject:
		for _, property := range c.inner {
			in.Inner = append(in.Inner, form.fillProperty(property, path))
		}
	case kindList:
		form.fillList(in, path)
	case kindChoice:
		for i, inner := range c.inner {
			branch := form.fillStep(inner, path, strconv.Itoa(i))
			branch.IsChosen = form.sent.Get("branch."+name) == branch.Name
			in.Inner = append(in.Inner, branch)
		}
	case kindSecret:
		form.fillSecret(in)
	case kindJSON:
		form.fillJSON(in)
		form.checkJSON(in)
	default:
		in.typed = form.textOf(name)
		in.Text = in.typed
		in.fitText()
	}
	return in
}

func (form *toolForm) fillProperty(c *control, path string) *input {
	if path == "" {
		return form.fill(c, "arg."+escapeName(c.key), jsontree.Pointer(c.key))
	}
	return form.fillStep(c, path, c.key)
}

// fillStep fills a control that lies one step below a path.
func (form *toolForm) fillStep(c *control, path, step string) *input {
	path += jsontree.Pointer(step)
	return form.fill(c, "arg"+escapeName(path), path)
}

// textOf returns what was sent under a name. A browser sends each line break as CRLF.
func (form *toolForm) textOf(name string) string {
	return strings.ReplaceAll(form.sent.Get(name), "\r\n", "\n")
}

// fillList adds the items that were sent, less one that is to be removed.
func (form *toolForm) fillList(list *input, path string) {
	item := list.inner[0]
	list.IsEmpty = form.sent.Has("empty." + list.Name)
	lastID := 0
	for _, text := range form.sent["items."+list.Name] {
		id, _ := strconv.Atoi(text)
		if id <= lastID { // ids rise, so no two items share their inputs
			continue
		}
		lastID = id
		if form.room < item.size {
			list.flaw = formIsFull
			return
		}
		if form.sent.Get("remove") == "arg"+escapeName(path)+"/"+strconv.Itoa(id) {
			list.HasFocus = true
			continue
		}
		form.addItem(list, path, id)
	}
	if form.sent.Get("add") == list.Name {
		form.growing = &growingList{list, path, lastID + 1}
	}
}

// growingList is the list whose button "Add an item" was pressed.
type growingList struct {
	list   *input
	path   string
	nextID int
}

// grow adds the new item. It comes last, so that it cannot take the room of one that was typed.
func (form *toolForm) grow(g *growingList) {
	if form.room < g.list.inner[0].size {
		g.list.Problems = append(g.list.Problems, formIsFull)
		g.list.focus()
		return
	}
	form.addItem(g.list, g.path, g.nextID).focus()
}

func (form *toolForm) addItem(list *input, path string, id int) *input {
	form.room -= list.inner[0].size
	item := form.fillStep(list.inner[0], path, strconv.Itoa(id))
	item.ItemID = strconv.Itoa(id)
	item.Label = "Item " + strconv.Itoa(len(list.Inner)+1)
	list.Inner = append(list.Inner, item)
	return item
}

// checkJSON finds the flaw in text that is meant as JSON. A bare word is left to be sent as a string.
func (form *toolForm) checkJSON(in *input) {
	if strings.TrimSpace(in.typed) == "" {
		in.typed = ""
		return
	}
	_, err := jsontree.Parse(in.typed)
	isMeantAsJSON := strings.ContainsAny(strings.TrimSpace(in.typed)[:1], `{["`) || in.Kept != ""
	if err != nil && isMeantAsJSON && in.flaw == "" {
		in.flaw = "This is not JSON: " + err.Error()
	}
}
