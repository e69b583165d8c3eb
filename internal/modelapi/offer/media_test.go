package offer

import (
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestTheResultsOfATurnShareItsRoom(t *testing.T) {
	pdf := expect.Must(helve.NewResult(helve.Content{Kind: helve.KindResource, MIMEType: "application/pdf", Data: make([]byte, 9*megabyte)}))
	media := GeminiMedia()
	parts, notices := media.Parts(pdf)
	expect.Equal(t, len(parts[0].Data), 9*megabyte)
	expect.Equal(t, notices, "")

	parts, notices = media.Parts(pdf)
	expect.Equal(t, parts[0].Text, notices)
	expect.Contains(t, notices, "room for 4500000 more bytes")
}

func TestTheSidesOfAWebPImageAreRead(t *testing.T) {
	// Each header is of an image 100 pixels wide and 9,000 high.
	for _, chunk := range []string{
		"VP8 ....\x00\x00\x00\x9d\x01\x2a\x64\x00\x28\x23",
		"VP8L....\x2f\x63\xc0\xc9\x08\x00\x00\x00\x00\x00",
		"VP8X....\x00\x00\x00\x00\x63\x00\x00\x27\x23\x00",
	} {
		expect.Equal(t, longestSide([]byte("RIFF....WEBP"+chunk)), 9000)
	}
}
