package console

import (
	"context"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve"
)

// rasterTypes are the only types that are shown. SVG is not among them, since it can hold script.
var rasterTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// imageType returns the type of a part that can be shown as an image, or "". It goes by the
// bytes too, since a tool can claim any type.
func imageType(part helve.Content) string {
	found := http.DetectContentType(part.Data)
	if !strings.HasPrefix(part.MIMEType, "image/") || !slices.Contains(rasterTypes, found) {
		return ""
	}
	return found
}

// inlineImage returns a data URL, or "" for a part that is not shown as an image. The result of
// a read is not stored, so its images can only travel in the page.
func inlineImage(part helve.Content) template.URL {
	mediaType := imageType(part)
	if mediaType == "" {
		return ""
	}
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(part.Data)) //nolint:gosec // the type is one of rasterTypes
}

// allowInlineImages widens the content security policy of one response to images in data URLs.
func allowInlineImages(w http.ResponseWriter) {
	w.Header().Set("Content-Security-Policy", strings.Replace(contentPolicy, "img-src 'self'", "img-src 'self' data:", 1))
}

// storedImages returns the numbers of the parts of an operation's result that are images. A
// template calls it, for an operation that its reader is known to be allowed to see.
func (c *console) storedImages(id string) (parts []int) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	result, err := c.Governor.Result(ctx, id)
	if err != nil {
		c.Log.Error("console could not read a stored result", "operation", id, "error", err)
		return nil
	}
	for i, part := range result.Content() {
		if imageType(part) != "" {
			parts = append(parts, i)
		}
	}
	return parts
}

// storedImage serves one image of an operation's result.
func (c *console) storedImage(w http.ResponseWriter, r *http.Request) error {
	op, err := c.Authorizer.Operation(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	result, err := c.Governor.Result(r.Context(), op.ID)
	if err != nil {
		return err
	}
	parts := result.Content()
	i, err := strconv.Atoi(r.PathValue("part"))
	if err != nil || i < 0 || i >= len(parts) || imageType(parts[i]) == "" {
		return errNoPage
	}
	w.Header().Set("Content-Type", imageType(parts[i]))
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	_, _ = w.Write(parts[i].Data) // it fails only if the reader has left
	return nil
}
