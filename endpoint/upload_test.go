package endpoint

import (
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func FuzzUpload(f *testing.F) {
	f.Add("data:text/csv;name=a%20b.csv,x")
	f.Add(`data:image/png;filename="a.png";base64,cG5n`)
	f.Fuzz(func(t *testing.T, given string) {
		file, err := readUpload(given, "")
		if err != nil {
			return
		}
		expect.Lacks(t, file.name, "/", `\`, "\r", "\n")
		expect.Lacks(t, file.mediaType, "\r", "\n")
		if !strings.HasPrefix(given, "data:") {
			expect.Equal(t, string(file.data), given)
		}
	})
}
