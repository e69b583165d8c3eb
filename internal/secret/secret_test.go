package secret

import (
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestASecretIsMaskedHoweverItIsQuoted(t *testing.T) {
	scrub := NewScrubber(`a/b "<c>"`, "", "token", "token-2", "sec")
	for _, text := range []string{
		`a/b "<c>"`, `a/b \"<c>\"`, `a\/b \"<c>\"`, `a/b \"\u003cc\u003e\"`, `a%2Fb+%22%3Cc%3E%22`, `a%2Fb%20%22%3Cc%3E%22`, "token", "token-2", "sec",
	} {
		expect.Equal(t, scrub("got "+text+"."), "got [secret].")
	}
	expect.Equal(t, NewScrubber("")("as it is"), "as it is")
}

func TestFieldsAreKnownAsSecretsHoweverTheyAreSpelled(t *testing.T) {
	for _, name := range []string{"secret_key", "api-key", "secretAccessKey", "client_secret", "privateKey", "password_confirmation"} {
		expect.Equal(t, IsField(name), true)
	}
	for _, name := range []string{"key", "author", "public_key", "token_count", "nextPageToken", "max_tokens"} {
		expect.Equal(t, IsField(name), false)
	}
}
