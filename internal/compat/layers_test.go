package compat

import (
	"strings"
	"testing"
)

// What a source makes is enforced and fingerprinted, so it must not depend on the
// rewriting for model APIs, which changes whenever a vendor does.
func TestWhatIsEnforcedImportsNoModelAPI(t *testing.T) {
	for _, path := range []string{"/endpoint", "/openapi", "/keelbase", "/sandbox", "/internal/jsonschema"} {
		for _, dep := range goList(t, "-deps", module+path) {
			if strings.HasPrefix(dep, module+"/internal/modelapi") {
				t.Errorf("%s imports %s", module+path, dep)
			}
		}
	}
}
