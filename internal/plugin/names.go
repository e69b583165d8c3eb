package plugin

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"github.com/helve/helve/internal/naming"
)

// giveNames names tools after the server's names for them, whatever their order. A name gets
// a hash if it is in another script, or if making it plain would make it another's.
func giveNames(tools []Offered) {
	sharing := map[string]map[string]bool{}
	for _, o := range tools {
		plain := naming.Legal(o.remote)
		if sharing[plain] == nil {
			sharing[plain] = map[string]bool{}
		}
		sharing[plain][o.remote] = true
	}
	for i := range tools {
		o := &tools[i]
		plain := naming.Legal(o.remote)
		isShared := len(sharing[plain]) > 1
		isASCII := !strings.ContainsFunc(o.remote, func(r rune) bool { return r > unicode.MaxASCII })
		if plain == o.remote || isASCII && !isShared {
			o.Name = plain
			continue
		}
		o.Name = hashedName(plain, o.remote)
		if !isShared {
			o.FormerName = plain // which rules, pins and stored calls may have
		}
	}
}

func hashedName(plain, remote string) string {
	words := strings.FieldsFunc(plain, func(r rune) bool { return r == '_' })
	if len(words) == 0 || naming.Check(words[0]) != nil {
		words = append([]string{"tool"}, words...)
	}
	return fmt.Sprintf("%.55s_%.4x", strings.Join(words, "_"), sha256.Sum256([]byte(remote)))
}
