package console

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// keptFor is how long a form keeps a secret after it was drawn. The page and the docs state it.
const keptFor = 15 * time.Minute

// secretKeeper carries secrets from one drawing of the tool's form to the next. They travel
// sealed in the page, so any replica can open them and none is stored.
type secretKeeper struct {
	ctx  context.Context // of the one request that the keeper serves
	keys *keyring.Keeper
	// binding names the person, their session and the tool.
	binding []string
	now     time.Time
}

func (c *console) secretKeeper(r *http.Request, tool string) secretKeeper {
	caller := access.From(r.Context())
	binding := []string{"console form", caller.ID, caller.Via, formTokenOf(r), tool}
	return secretKeeper{r.Context(), ledger.Of(c.Governor).Keys, binding, time.Now()}
}

// keptSecrets is what is sealed for one input.
type keptSecrets struct {
	Expiry int64
	// Texts has each secret under the name of its place in the input.
	Texts map[string]string
}

// seal returns a text that opens only for the input of that name.
func (k secretKeeper) seal(name string, texts map[string]string) string {
	const block = 64
	data, _ := json.Marshal(keptSecrets{k.now.Add(keptFor).Unix(), texts})
	data = append(data, strings.Repeat(" ", block-len(data)%block)...) // which hides a password's length
	sealed := k.keys.Ring().Seal(slices.Concat(k.binding, []string{name}), data)
	return strconv.FormatInt(sealed.Generation, 10) + "." + base64.RawURLEncoding.EncodeToString(sealed.Data)
}

// open returns what seal was given, or nil if that has expired or was sealed for another place.
func (k secretKeeper) open(name, text string) map[string]string {
	digits, encoded, _ := strings.Cut(text, ".")
	generation, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return nil
	}
	sealed, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return nil
	}
	data, err := k.keys.Open(k.ctx, slices.Concat(k.binding, []string{name}), store.Sealed{Generation: generation, Data: sealed})
	var kept keptSecrets
	if err != nil || json.Unmarshal(data, &kept) != nil || k.now.Unix() > kept.Expiry {
		return nil
	}
	return kept.Texts
}

// fillSecret gives a password input what was typed in it, or else what it has kept.
func (form *toolForm) fillSecret(in *input) {
	const whole = "whole"
	in.typed = form.textOf(in.Name)
	kept := form.sent.Get("kept." + in.Name)
	if in.typed == "" && kept != "" && !form.sent.Has("drop."+in.Name) {
		in.typed = form.keeper.open(in.Name, kept)[whole]
		if in.typed == "" {
			in.flaw = "This secret is no longer kept. Type it again, or leave it out."
			in.Lost = kept
		}
	}
	if in.typed != "" {
		in.Kept = form.keeper.seal(in.Name, map[string]string{whole: in.typed})
	}
}

// fillJSON gives a text area for JSON its text, with a mark in place of each secret.
func (form *toolForm) fillJSON(in *input) {
	kept := form.keeper.open(in.Name, form.sent.Get("kept."+in.Name))
	typed, isWhole := restoreSecrets(form.textOf(in.Name), kept, form.layout.keys)
	in.typed = typed
	if !isWhole {
		in.flaw = `A secret is no longer kept, or its mark has moved. Type it again in place of the mark.`
	}

	spans := findSecrets(typed, form.layout.keys)
	if in.hasSecretPart && strings.TrimSpace(typed) != "" { // no key tells which part it is
		spans = []span{{0, len(typed)}}
	}
	in.Text, kept = hideSecrets(typed, spans)
	if len(kept) > 0 {
		in.Kept = form.keeper.seal(in.Name, kept)
	}
}
