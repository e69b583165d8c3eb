package helvetest

import (
	"encoding/json"
	"fmt"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/gotypes/reflected"
	"github.com/helve/helve/internal/gotypes/shape"
)

// decode reads a result as encoding/json does, unless T has a type that Helve writes otherwise.
func decode[T any](text json.RawMessage, out *T) error {
	t, err := reflected.Shape[T](shape.Stored)
	if err != nil || text == nil || !t.Has(shape.Duration) && !t.Has(shape.URL) {
		return json.Unmarshal(text, out)
	}
	if rejections := arguments.Review(string(text), out, reflected.Decoder[T](t)); len(rejections) > 0 {
		return fmt.Errorf("expected %s", rejections[0].Reason)
	}
	return nil
}
