package change

import (
	"encoding/json"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// Status says what came of a read.
type Status string

// The statuses. They are part of the storage format.
const (
	Found     Status = "found"
	Absent    Status = "absent"    // the subject does not exist
	Failed    Status = "failed"    // it may work another time
	Forbidden Status = "forbidden" // the requester may not read it
)

// Reading is the subject as it was read.
type Reading struct {
	Status Status
	// Value is whole, secrets included. Shown has those masked. Both are nil unless it was found.
	Value, Shown *jsontree.Value
	// Problem says why it was not.
	Problem string
	// FailsWrite says that the write will fail for the same reason, without being sent.
	FailsWrite bool
}

// storedReading is part of the storage format.
type storedReading struct {
	Status Status          `json:"status"`
	Value  json.RawMessage `json:"value,omitempty"`
}

// Marshal returns what must be kept of a reading. It holds secrets, so it must be sealed.
func (r Reading) Marshal() []byte {
	stored := storedReading{Status: r.Status}
	if r.Value != nil {
		stored.Value = r.Value.Append(nil)
	}
	text, _ := json.Marshal(stored) // it is JSON already
	return text
}

// ParseReading reads what Marshal returned.
func ParseReading(text []byte) (r Reading, err error) {
	var stored storedReading
	if err := json.Unmarshal(text, &stored); err != nil {
		return r, err
	}
	r.Status = stored.Status
	if stored.Value != nil {
		r.Value, err = jsontree.Parse(string(stored.Value))
	}
	return r, err
}

// Equal reports whether two values are the same JSON, however numbers are written and keys
// ordered. A field that is absent equals null, since many services leave out what is empty.
func Equal(a, b *jsontree.Value) bool {
	switch {
	case a == nil || b == nil:
		return (a == nil || a.Is(jsontree.Null)) && (b == nil || b.Is(jsontree.Null))
	case a.Kind != b.Kind:
		return false
	case a.Is(jsontree.Number):
		return a.Text == b.Text || jsontree.Rat(a.Text).Cmp(jsontree.Rat(b.Text)) == 0
	case a.Is(jsontree.Array):
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case a.Is(jsontree.Object):
		return equalMembers(a, b)
	}
	return a.Text == b.Text
}

func equalMembers(a, b *jsontree.Value) bool {
	unmatched := make(map[string]*jsontree.Value, len(b.Members))
	for _, m := range b.Members {
		unmatched[m.Key] = m.Value
	}
	for _, m := range a.Members {
		if !Equal(m.Value, unmatched[m.Key]) {
			return false
		}
		delete(unmatched, m.Key)
	}
	for _, value := range unmatched {
		if !value.Is(jsontree.Null) {
			return false
		}
	}
	return true
}
