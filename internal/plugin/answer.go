package plugin

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/delivery"
	"github.com/helve/helve/internal/jsontree"
)

// answer returns what the model gets of a result, with what a client, a preview or an undo
// reads of it. Structured content that no text repeats becomes a further text.
func (r result) answer(isRead bool) (any, error) {
	switch {
	case !isRead && isUnsettled(r.code):
		return nil, delivery.Unknown("the plugin answered: " + strings.TrimSuffix(r.text(), "."))
	case r.isError:
		return nil, errors.New(r.text())
	}
	answer := accepted.Answer{Beside: accepted.Beside{Structured: r.structured, Meta: r.meta}}
	parts := r.parts
	answer.DataParts = r.dataParts()
	if r.structured != nil && answer.DataParts == nil {
		answer.DataParts = []int{len(parts)}
		parts = append(parts, helve.Content{Kind: helve.KindText, Text: r.structured.String()})
	}

	isOneText := len(parts) == 1 && parts[0].Kind == helve.KindText
	switch {
	case isOneText && r.structured != nil && isSameJSON(parts[0].Text, r.structured):
		answer.Value = json.RawMessage(parts[0].Text) // a server may have rounded the numbers of the other
		answer.Structured = nil
	case isOneText:
		answer.Value = parts[0].Text // which stays as it is, even if it looks like JSON
	case parts != nil:
		answer.Value = parts
	}
	if isOneText {
		answer.OnText = parts[0].MCP
	} else if isRead && r.structured == nil {
		answer.Unfit = "the plugin answered with neither one text nor structured content"
	}
	return answer, nil
}

// dataParts returns the places of the parts that repeat the structured content, or nil if
// they do not have all of it. Servers wrap a value that is no object, as in {"result":[1,2]},
// and then give the value as one text, or each item as a text.
func (r result) dataParts() (places []int) {
	if r.structured == nil {
		return nil
	}
	forms := []*jsontree.Value{r.structured}
	if members := r.structured.Fields(); len(members) == 1 {
		forms = append(forms, members[0].Value)
	}
	for _, form := range forms {
		if i := slices.IndexFunc(r.parts, func(part helve.Content) bool { return repeats(part, form) }); i >= 0 {
			return []int{i}
		}
	}
	if slices.EqualFunc(r.parts, forms[len(forms)-1].List(), repeats) {
		for i := range r.parts {
			places = append(places, i)
		}
	}
	return places
}

func repeats(part helve.Content, value *jsontree.Value) bool {
	return part.Kind == helve.KindText && (value.Is(jsontree.String) && part.Text == value.Text || isSameJSON(part.Text, value))
}

// isSameJSON does not mind the order of keys, or how a number is written.
func isSameJSON(text string, value *jsontree.Value) bool {
	var a, b any
	return json.Unmarshal([]byte(text), &a) == nil && json.Unmarshal(value.Append(nil), &b) == nil && reflect.DeepEqual(a, b)
}
