package provider_test

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// showImage has the model call a tool that returns an image, and returns the next request.
func (a api) showImage(t *testing.T, data []byte) (request string) {
	content := helve.Content{Kind: helve.KindImage, MIMEType: "image/png", Data: data}
	reg := answering(t, map[string]any{"shot": content}, helve.Definition{Name: "shot", Risk: helve.R1})
	_, request = a.converse(t, reg, calls("shot", `{}`))
	return request
}

func TestAnImageOfTooManyBytesBecomesANotice(t *testing.T) {
	sizes := map[string]int{"anthropic": 4 << 20, "gemini": 8 << 20, "responses": 16 << 20}
	eachAPI(t, func(t *testing.T, a api) {
		if a.name == "chat" {
			t.Skip("it takes no images")
		}
		request := a.showImage(t, make([]byte, sizes[a.name]))
		expect.Equal(t, len(request) < 2000, true)
		expect.Contains(t, request, "Not shown: image/png", "takes an image of up to")
	})
}

func TestOnlyAnthropicLimitsAnImagesSides(t *testing.T) {
	eachAPI(t, func(t *testing.T, a api) {
		for _, height := range []int{8000, 8001} {
			var tall bytes.Buffer
			expect.OK(t, png.Encode(&tall, image.NewGray(image.Rect(0, 0, 1, height))))
			request := a.showImage(t, tall.Bytes())
			expect.Equal(t, strings.Contains(request, "8000 pixels a side"), a.name == "anthropic" && height > 8000)
		}
	})
}
