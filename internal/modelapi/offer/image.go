package offer

import (
	"bytes"
	"encoding/binary"
	"image"
	_ "image/gif" // for DecodeConfig
	_ "image/jpeg"
	_ "image/png"
)

// longestSide returns the greater of an image's width and height, or 0 if its header cannot be read.
func longestSide(data []byte) int {
	if len(data) >= 30 && string(data[8:12]) == "WEBP" {
		return longestWebPSide(data)
	}
	config, _, _ := image.DecodeConfig(bytes.NewReader(data))
	return max(config.Width, config.Height)
}

// longestWebPSide reads the first chunk of a WebP file, for which Go has no decoder.
func longestWebPSide(data []byte) int {
	const bits14, bits24 = 1<<14 - 1, 1<<24 - 1
	at := func(offset int) int { return int(binary.LittleEndian.Uint32(data[offset:])) }
	switch string(data[12:16]) {
	case "VP8 ": // lossy
		return max(at(26)&bits14, at(26)>>16&bits14)
	case "VP8L": // lossless
		return max(at(21)&bits14, at(21)>>14&bits14) + 1
	case "VP8X": // extended
		return max(at(24)&bits24, at(26)>>8&bits24) + 1
	}
	return 0
}
