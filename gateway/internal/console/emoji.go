package console

import (
	_ "embed" // for the list of emoji
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// emojiList names whole sequences. A rule such as "a joiner between two pictures" would also
// pass joiners and tags that draw nothing, and those can carry a message.
//
//go:embed emoji.txt
var emojiList string

const firstSkinTone, lastSkinTone = 0x1F3FB, 0x1F3FF

// emojiNode is a place in the tree of emoji, in which each step is a character.
type emojiNode struct {
	next    map[rune]*emojiNode
	isWhole bool
}

var emojiTree = sync.OnceValue(func() *emojiNode {
	root := &emojiNode{next: map[rune]*emojiNode{}}
	for line := range strings.Lines(emojiList) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		node := root
		for digits := range strings.FieldsSeq(line) {
			code, _ := strconv.ParseInt(digits, 16, 32)
			r := rune(code)
			if node.next[r] == nil {
				node.next[r] = &emojiNode{next: map[rune]*emojiNode{}}
			}
			node = node.next[r]
		}
		node.isWhole = true
	}
	return root
})

// emojiLength returns the length in bytes of the longest listed emoji that a text starts with, or 0.
func emojiLength(text string) int {
	if len(text) < 2 || text[0] < utf8.RuneSelf && text[1] < utf8.RuneSelf {
		return 0 // most text is ASCII, and needs no lookup
	}
	length := 0
	node := emojiTree()
	for i, r := range text {
		if firstSkinTone <= r && r <= lastSkinTone {
			r = firstSkinTone
		}
		node = node.next[r]
		if node == nil {
			break
		}
		if node.isWhole {
			length = i + utf8.RuneLen(r)
		}
	}
	return length
}
