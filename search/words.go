package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/helve/helve/internal/naming"
)

// words splits text into what is matched: words in lower case without accents and,
// for scripts that have no spaces, each character and each pair.
func words(text string) (out []string) {
	if isASCII(text) {
		out = naming.Words(text)
		for i, word := range out {
			out[i] = strings.ToLower(word)
		}
		return out
	}
	for _, word := range naming.Words(norm.NFKC.String(text)) {
		for runes := []rune(fold(word)); len(runes) > 0; {
			unspaced := isUnspaced(runes[0])
			end := slices.IndexFunc(runes, func(r rune) bool { return isUnspaced(r) != unspaced })
			if end < 0 {
				end = len(runes)
			}
			if unspaced {
				for i := range end {
					out = append(out, string(runes[i]))
					if i+1 < end {
						out = append(out, string(runes[i:i+2]))
					}
				}
			} else {
				out = append(out, string(runes[:end]))
			}
			runes = runes[end:]
		}
	}
	return out
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func isUnspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// strokes are the Latin letters whose accent Unicode does not hold apart.
var strokes = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

func fold(word string) string {
	bare := strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f { // the accents of Latin, Greek and Cyrillic
			return -1
		}
		return r
	}, norm.NFD.String(cases.Fold().String(word)))
	return strokes.Replace(norm.NFC.String(bare))
}
