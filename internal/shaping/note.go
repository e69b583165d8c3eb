package shaping

import (
	"fmt"
	"strings"
)

// note says what the fitting has left out, in no more than maxBytes if the lead fits.
func (f *fitting) note(lead string, advice Advice, maxBytes int) string {
	sentences := []string{lead}
	if f.itemsKept < f.items {
		sentences = append(sentences, fmt.Sprintf("Only the first %d of its %d items are here, and a next page would skip the others.", f.itemsKept, f.items))
		if advice == AskForFields {
			advice = `Ask for a smaller page, or for fewer "_fields".`
		}
	}
	if f.wasTruncated {
		sentences = append(sentences, "Long values are cut short.")
	}
	if f.droppedEmpty {
		sentences = append(sentences, "Empty values are left out.")
	}
	if f.keepsFields && advice == AskForFields {
		advice = AskForLess
	}

	// The names get what room the sentences leave.
	room := maxBytes - len(strings.Join(sentences, " ")) - len(advice) - 1
	if room < 0 {
		return lead
	}
	name := func(lead string, paths []string, share int) {
		if names := list(paths, share-len(lead)-2); names != "" {
			sentences = append(sentences, lead+names+".")
			room -= len(lead) + len(names) + 2
		}
	}
	name("Cut down to what identifies them: ", f.cutDown, room/3)
	name("Left out: ", f.leftOut, room)
	return strings.Join(append(sentences, string(advice)), " ")
}

// list joins as many names as fit into maxBytes, and says if there are more.
func list(names []string, maxBytes int) string {
	const more = "and more"
	var text strings.Builder
	for i, name := range names {
		rest := len(", " + more)
		if i == len(names)-1 {
			rest = 0
		}
		if text.Len()+len(name)+rest > maxBytes {
			if i == 0 {
				return ""
			}
			return text.String() + more
		}
		text.WriteString(name)
		if i < len(names)-1 {
			text.WriteString(", ")
		}
	}
	return text.String()
}
