package console

import (
	"encoding/base64"
	"strings"
	"unicode"
	"unicode/utf8"
)

// minBase64 is the length of the shortest text without padding that is taken for base64.
// Many a shorter word would decode to letters by chance.
const minBase64 = 8

// toStandardBase64 joins wrapped lines, and turns the alphabet for URLs into the standard one.
var toStandardBase64 = strings.NewReplacer("\r", "", "\n", "", "-", "+", "_", "/")

// decoded returns the text that some base64 stands for. It returns "" if it is not base64,
// or stands for something other than text.
func decoded(encoded string) string {
	if len(encoded) < minBase64 && !strings.HasSuffix(encoded, "=") {
		return ""
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(toStandardBase64.Replace(encoded), "="))
	if err != nil || !isText(string(data)) {
		return ""
	}
	return string(data)
}

// decodedPart is decoded for base64 that a preview has cut, at either end and at any place.
func decodedPart(encoded string) string {
	digits := strings.TrimRight(toStandardBase64.Replace(strings.Trim(encoded, "…")), "=")
	// Four digits make three bytes, and only the right start gives text.
	for skip := range min(4, len(digits)) {
		part := digits[skip:]
		if len(part)%4 == 1 {
			part = part[:len(part)-1]
		}
		data, err := base64.RawStdEncoding.DecodeString(part)
		text := strings.Trim(string(data), string(utf8.RuneError)) // a cut can split a character
		if err == nil && len(part) >= minBase64 && isText(text) {
			return text
		}
	}
	return ""
}

// isText reports whether decoded bytes are worth showing. A few control characters are
// allowed, since one of them must not be enough to keep a text from its reader.
func isText(text string) bool {
	controls := 0
	for _, r := range text {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			controls++
		}
	}
	return utf8.ValidString(text) && controls*10 <= len(text)
}
