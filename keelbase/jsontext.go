package keelbase

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/jsontree"
)

// maxDecoded is the size of the largest body that DecodeJSONText looks into.
const maxDecoded = 4 << 20

// route knows which properties of an operation's body are lists or objects.
type route struct {
	method   string
	path     *regexp.Regexp
	literals int
	keys     []string
}

// DecodeJSONText turns a string of JSON back into the list or object that an
// operation's body declares, so that handlers decode KeelBase's requests like any
// other. All else passes as it came. It goes before whatever checks a body.
func (e Exporter) DecodeJSONText(next http.Handler) http.Handler {
	var routes []route
	for _, op := range e.Operations {
		routes = append(routes, e.route(op))
	}
	// As in a router, /orders/batch goes before /orders/{id}.
	slices.SortStableFunc(routes, func(a, b route) int { return b.literals - a.literals })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i := slices.IndexFunc(routes, func(route route) bool {
			return route.method == r.Method && route.path.MatchString(r.URL.EscapedPath())
		})
		if i >= 0 && routes[i].keys != nil && r.Body != nil && mediaName(r.Header.Get("Content-Type")) == "application/json" {
			r = withDecoded(r, routes[i].keys)
		}
		next.ServeHTTP(w, r)
	})
}

func (e Exporter) route(op endpoint.Operation) route {
	baseURL := cmp.Or(e.BaseURL, op.Server)
	prefix := basePath(baseURL, op)
	if base, err := parseBase(baseURL); err == nil {
		prefix += base.EscapedPath()
	}
	path, _, _ := strings.Cut(op.Path, "#")
	r := route{method: strings.ToUpper(op.Method)}
	parts := placeholder.Split(path, -1)
	for i, part := range parts {
		r.literals += len(part)
		parts[i] = regexp.QuoteMeta(part)
	}
	// A proxy or an outer router may have taken the prefix off.
	r.path = regexp.MustCompile(strings.ToValidUTF8("^(?:"+regexp.QuoteMeta(prefix)+")?"+strings.Join(parts, "[^/]+")+"$", ""))
	arguments, _ := op.Arguments() // an operation that fails here is not exported either
	for _, a := range arguments {
		if kind, _ := typeOf(jsontree.MustParse(string(a.Schema))); a.In == endpoint.InBody && !isScalar(kind) {
			r.keys = append(r.keys, a.Key)
		}
	}
	return r
}

func withDecoded(original *http.Request, keys []string) *http.Request {
	r := original.Clone(original.Context())
	data, err := io.ReadAll(io.LimitReader(r.Body, maxDecoded+1))
	rest := io.Reader(r.Body)
	if err != nil {
		rest = failedReader{err}
	} else if len(data) <= maxDecoded {
		data = decodeText(data, keys)
		rest = http.NoBody
		r.ContentLength = int64(len(data))
		r.TransferEncoding = nil
		r.Header.Set("Content-Length", strconv.Itoa(len(data)))
	}
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(data), rest), original.Body}
	return r
}

// failedReader keeps a body that broke off from seeming complete.
type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

func decodeText(data []byte, keys []string) []byte {
	body, err := jsontree.Parse(string(data))
	if err != nil {
		return data
	}
	changed := false
	for _, key := range keys {
		if value, err := jsontree.Parse(body.Get(key).Str()); err == nil && !value.IsScalar() {
			body.Set(key, value)
			changed = true
		}
	}
	if changed {
		return body.Append(nil)
	}
	return data
}
