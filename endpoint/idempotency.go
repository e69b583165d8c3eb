package endpoint

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// keyRule is what an operation declares of its Idempotency-Key header.
type keyRule struct{ isRequired, isUUID bool }

var uuidForm = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func keyRuleOf(op Operation) (rule keyRule) {
	for _, p := range op.Params {
		if p.In != InHeader || !strings.EqualFold(p.Name, "Idempotency-Key") {
			continue
		}
		rule.isRequired = p.Required
		if schema := jsonschema.Inline(p.Schema); schema != nil {
			jsonschema.Walk(schema, func(s *jsontree.Value) {
				format := strings.ToLower(s.Get("format").Str())
				rule.isUUID = rule.isUUID || strings.HasPrefix(format, "uuid") || format == "guid"
			})
		}
	}
	return rule
}

// keyToSend returns the value of the request's Idempotency-Key header, or "" for none.
func (r *request) keyToSend() string {
	key := r.idempotencyKey
	switch {
	case key == "" && r.keyRule.isRequired:
		return uuidOf(rand.Text()) // the call has no key, so nothing can tell a repeat of it
	case key == "", r.mayRepeat && !r.keyRule.isRequired:
		return ""
	case r.keyRule.isUUID && !uuidForm.MatchString(key):
		return uuidOf(key)
	}
	return escape(key)
}

// uuidOf returns the same UUID for the same key. It is marked as version 4, since some
// services take no other. A retry can span an upgrade, so the way it is made must not change.
func uuidOf(key string) string {
	sum := sha256.Sum256([]byte("helve idempotency key " + key))
	sum[6] = sum[6]&0x0f | 0x40
	sum[8] = sum[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[0:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
