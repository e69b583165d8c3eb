package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// removal takes a POST back by deleting the item that it made. Of the response it uses only
// the item's last path segment, so no response can choose another host or route.
type removal struct {
	*binding
	get, remove *binding
}

var (
	// selfLinks are where a result may hold its own URL.
	selfLinks = [][]string{{"url"}, {"self"}, {"href"}, {"self_url"}, {"selfLink"}, {"links", "self"}, {"_links", "self", "href"}}
	// identityKeys are the fields that tell a thing from another at the same address.
	identityKeys = []string{"id", "_id", "uid", "uuid", "node_id", "number", "created", "created_at", "createdAt"}
)

// idName returns the name of the placeholder that ends an item's path.
func idName(item *binding) string {
	names := placeholdersOf(item.op.Path)
	return names[len(names)-1]
}

// linkToItem links the POST to an operation on one of its items.
func (u *removal) linkToItem(to *binding) *link {
	l := u.linkTo(to)
	l.template.Set(idName(to), jsontree.NewString(""))
	return l
}

// at is linkToItem for the item with an id.
func (u *removal) at(to *binding, id string) (*link, error) {
	if strings.ContainsAny(id, "{}") || !change.IsIntact(jsontree.NewString(id)) {
		return nil, errors.New("the address of what it made cannot be used")
	}
	l := u.linkToItem(to)
	l.template.Set(idName(to), jsontree.NewString(id))
	return l, nil
}

// whyNever says why the descriptions allow no removal, or returns "".
func (u *removal) whyNever() string {
	for _, to := range []*binding{u.get, u.remove} {
		if name := u.linkToItem(to).missing(); name != "" {
			return to.label() + " needs " + name + ", which the write does not have"
		}
	}
	if !u.mayAnswer(http.StatusCreated) {
		return "it does not answer 201, so what it returns may have been there before"
	}
	success := u.op.Success
	result := u.resultSchema()
	if success == nil && result == nil || success != nil && success.HasLocation {
		return ""
	}
	properties := result.Get("properties")
	hasLink := slices.ContainsFunc(selfLinks, func(path []string) bool {
		_, isInput := u.argumentAt(InBody, path[0])
		return properties.Get(path[0]) != nil && !isInput
	})
	if hasLink || properties.Get(idName(u.remove)) != nil || properties.Get(idName(u.get)) != nil {
		return ""
	}
	return fmt.Sprintf("its response has no Location, URL or field named %s, so the address of what it makes is not certain", idName(u.remove))
}

func (u *removal) check(args, _ *jsontree.Value) error {
	for _, a := range u.arguments {
		if value := args.Get(a.name); a.in != InQuery || value == nil || value.Is(jsontree.Null) {
			continue
		}
		_, reads := u.get.argumentAt(InQuery, a.key)
		_, removes := u.remove.argumentAt(InQuery, a.key)
		if !reads || !removes {
			return fmt.Errorf("it sends %s in its query, which may say where it acts, and which its undo cannot send", a.name)
		}
	}
	return nil
}

// note finds the new item, and keeps its address, its identity and the fields that such a call can set.
func (u *removal) note(ctx context.Context, stored *receipt, reply reply, args *jsontree.Value) error {
	if reply.status != http.StatusCreated {
		return errors.New("the answer was not a whole 201 Created, so what it names may have been there before")
	}
	id, err := u.address(reply.location, stored.result, args)
	if err != nil {
		return err
	}
	get, err := u.at(u.get, id)
	if err != nil {
		return err
	}
	item := change.StateFrom(ctx).Read(ctx, get.read())
	if item.Status != change.Found {
		return errors.New("what it made could not be read: " + item.Problem)
	}
	sent := jsontree.NewObject()
	set := jsontree.NewObject()
	for _, f := range u.fields(args, nil) {
		sent.Set(f.Path[0], args.At(f.Argument...))
	}
	for _, f := range u.reachedFields(args, nil) {
		set.Set(f.Path[0], byID(cmp.Or(item.Value.At(f.Path...), jsontree.NewNull())))
	}
	if !isSameThing(item.Value, stored.result, sent) {
		return errors.New("what is at its address could not be recognized as what it made")
	}
	identity := jsontree.NewObject()
	for _, key := range identityKeys {
		if value := item.Value.Get(key); value.IsScalar() {
			identity.Set(key, value)
		}
	}
	stored.made = jsontree.NewObject().Set("id", jsontree.NewString(id)).Set("identity", identity).Set("set", set)
	return nil
}

// address returns the last path segment of the new item. All that the response says of it must agree.
func (u *removal) address(location string, result, args *jsontree.Value) (string, error) {
	ids := []string{u.idInURL(location, args)}
	sent := u.fields(args, nil)
	for _, path := range selfLinks {
		// A URL that the call sent, such as a bookmark's, is not the item's own.
		if !slices.ContainsFunc(sent, func(f change.Field) bool { return f.Path[0] == path[0] }) {
			ids = append(ids, u.idInURL(result.At(path...).Str(), args))
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
	// A route may say {id} and mean another field, so a URL counts for more than a name.
	if named := cmp.Or(result.Get(idName(u.remove)), result.Get(idName(u.get))); len(ids) == 0 && named.IsScalar() {
		ids = append(ids, named.Text)
	}
	if len(slices.Compact(ids)) != 1 {
		return "", errors.New("the response does not say for certain where the new item is")
	}
	return ids[0], nil
}

// idInURL returns the last segment of a URL, if the rest ends in the path that the call was sent to.
func (u *removal) idInURL(text string, args *jsontree.Value) string {
	address, err := url.Parse(text)
	if err != nil || address.RawQuery != "" || address.Fragment != "" {
		return ""
	}
	want := segmentsOf(u.op.Path)
	got := segmentsOf(address.EscapedPath())
	if len(got) <= len(want) {
		return ""
	}
	got = got[len(got)-len(want)-1:]
	for i, segment := range want {
		filled := placeholder.ReplaceAllStringFunc(segment, func(name string) string {
			return cmp.Or(args.Get(strings.Trim(name, "{}")), jsontree.NewNull()).Text
		})
		if plain, err := url.PathUnescape(got[i]); err != nil || !strings.EqualFold(plain, filled) {
			return ""
		}
	}
	id, _ := url.PathUnescape(got[len(want)])
	return id
}

// isSameThing reports whether an item is the one in a POST's result. They must agree in all
// that identifies them. If they share nothing of that kind, it must hold what was sent.
func isSameThing(item, result, sent *jsontree.Value) bool {
	compare := func(other *jsontree.Value, keys []string) (shared, same bool) {
		same = true
		for _, key := range keys {
			if item.Get(key).IsScalar() && other.Get(key).IsScalar() {
				shared = true
				same = same && change.Equal(item.Get(key), other.Get(key))
			}
		}
		return shared, same
	}
	// Times are left out, since a service may round them when it stores them.
	ids := slices.DeleteFunc(slices.Clone(identityKeys), func(key string) bool { return strings.HasPrefix(key, "created") })
	if shared, same := compare(result, ids); shared {
		return same
	}
	var keys []string
	for _, m := range sent.Members {
		keys = append(keys, m.Key)
	}
	shared, same := compare(sent, keys)
	return shared && same
}

// byID reduces the things that a field refers to, such as a milestone, to their ids. Their
// other fields change without any edit of the item.
func byID(value *jsontree.Value) *jsontree.Value {
	value = value.Clone()
	value.Walk(func(v *jsontree.Value) {
		if id := v.Get("id"); id.IsScalar() {
			v.Members = []jsontree.Member{{Key: "id", Value: id}}
		}
	})
	return value
}

func (u *removal) run(ctx context.Context, stored receipt, args *jsontree.Value) error {
	if stored.made == nil {
		return change.Checked("the address of what it made was not confirmed when it ran, so nothing was sent")
	}
	if err := u.checkScope(stored, args); err != nil {
		return err
	}
	id := stored.made.Get("id").Str()
	get, err := u.at(u.get, id)
	if err != nil {
		return err
	}
	state := change.StateFrom(ctx)
	now := state.Read(ctx, get.read())
	switch {
	case now.Status == change.Absent && state.Retry:
		return nil
	case now.Status == change.Absent:
		return change.Checked("what it made is no longer at its address, so nothing was sent. It may have been moved or deleted")
	case state.Force:
	case now.Status == change.Failed:
		return fmt.Errorf("what it made could not be read, so %w: %s", change.ErrNotSent, now.Problem)
	case now.Status == change.Forbidden:
		return change.Checked("what it made could not be read, so nothing was sent: %s", now.Problem)
	default:
		if err := checkUntouched(stored.made, now); err != nil {
			return err
		}
	}
	remove, err := u.at(u.remove, id)
	if err != nil {
		return err
	}
	r, err := remove.request(args)
	if err != nil {
		return err
	}
	if err := u.sendUndo(ctx, r, stored); err != nil {
		return err
	}
	if state.Read(ctx, get.read()).Status == change.Found {
		return errors.New("the DELETE was accepted, but what it made is still there")
	}
	return nil
}

// checkUntouched refuses to delete another thing, or one that was edited since it was made.
// It quotes no value, since the caller's view may hide the tool that has read it.
func checkUntouched(made *jsontree.Value, now change.Reading) error {
	for _, m := range made.Get("identity").Fields() {
		if !change.Equal(m.Value, now.Value.Get(m.Key)) {
			return change.Checked("another thing is now at its address, so nothing was sent: its %s differs", m.Key)
		}
	}
	var moved []string
	for _, m := range made.Get("set").Fields() {
		if !change.Equal(m.Value, byID(now.Value.Get(m.Key))) {
			moved = append(moved, m.Key)
		}
	}
	if moved == nil {
		return nil
	}
	return change.Checked("it has changed since, in %.500s, so nothing was sent. Undo the later change first, or force this undo", strings.Join(moved, ", "))
}
