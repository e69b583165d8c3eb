package keelbase

import (
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// addParameters gives t each argument that KeelBase would deliver as the service expects it.
func (e Exporter) addParameters(t *tool, op endpoint.Operation) (notes []string, skip error) {
	if op.Body != nil && op.Body.MediaType != "" && mediaName(op.Body.MediaType) != "application/json" {
		return nil, fmt.Errorf("its body is %s, and KeelBase sends only application/json", op.Body.MediaType)
	}
	arguments, err := op.Arguments()
	if err != nil {
		return nil, err
	}
	renamed := map[string]string{}
	for _, a := range arguments {
		if a.In == endpoint.AsBody {
			return nil, errors.New("KeelBase can send a body only as an object with listed properties")
		}
		schema := jsontree.MustParse(string(a.Schema))
		p, note, err := e.parameter(op, a, schema)
		if a.In == endpoint.InPath {
			p.Name = pathName(a, arguments, t.Parameters)
			renamed["{"+a.Key+"}"] = "{" + p.Name + "}"
		} else if err == nil {
			err = checkKey(a, arguments, t.Parameters)
		}
		if err != nil && a.Required {
			return nil, fmt.Errorf("it needs %q, but %w", a.Key, err)
		} else if err != nil {
			notes = append(notes, fmt.Sprintf("%q is dropped: %v", a.Key, err))
			continue
		}
		if note != "" {
			notes = append(notes, fmt.Sprintf("%q %s", a.Key, note))
		}
		if schema.Get("writeOnly").IsTrue() {
			notes = append(notes, fmt.Sprintf("%q is a secret, and the format cannot say so", a.Key))
		}
		t.Parameters = append(t.Parameters, p)
		if a.In == endpoint.InQuery && op.Method != http.MethodGet {
			t.QueryParams = append(t.QueryParams, p.Name)
		}
	}
	t.Path = placeholder.ReplaceAllStringFunc(t.Path, func(old string) string { return renamed[old] })
	return notes, nil
}

func (e Exporter) parameter(op endpoint.Operation, a endpoint.Argument, schema *jsontree.Value) (p parameter, note string, err error) {
	var encoding endpoint.Encoding
	if i := slices.IndexFunc(op.Params, func(p endpoint.Param) bool { return p.In == a.In && p.Name == a.Key }); i >= 0 {
		encoding = op.Params[i].Encoding
	}
	kind, chosen := typeOf(schema)
	itemKind, item := typeOf(chosen.Get("items"))
	p = parameter{Name: a.Key, Type: "string", Required: a.Required}
	switch {
	case a.In == endpoint.InHeader, a.In == endpoint.InCookie:
		err = fmt.Errorf("KeelBase cannot send a %s", a.In)
	case a.In == endpoint.InBody && op.Method == http.MethodGet:
		err = errors.New("KeelBase sends no body with GET")
	case encoding.Style == "label", encoding.Style == "matrix":
		err = fmt.Errorf("KeelBase cannot write the style %s", encoding.Style)
	case strings.HasSuffix(mediaName(encoding.MediaType), "json"), !isScalar(kind) && a.In == endpoint.InBody && e.JSONText:
		p.Description = sentences(a.Description, asJSONText(schema))
	case isScalar(kind):
		p.Type = exportedType(kind)
		p.Description = sentences(a.Description, limits(chosen))
	case a.In == endpoint.InBody:
		err = errors.New("KeelBase would send this list or object as a string, which the service does not decode")
	case kind != "array" || !isScalar(itemKind):
		err = errors.New("KeelBase cannot put an object or a nested list in a URL")
	case separator(a.In, encoding) != "":
		list := fmt.Sprintf("A list of %ss with %s between them.", exportedType(itemKind), separator(a.In, encoding))
		p.Description = sentences(a.Description, list, limits(chosen), limits(item))
	case needsSeveral(chosen):
		err = errors.New("KeelBase cannot repeat a query parameter")
	default: // "1,2" would reach the handler as one item
		p.Type = exportedType(itemKind)
		p.Description = sentences(a.Description, "One value only.", limits(item))
		note = "takes one value, since KeelBase cannot repeat a query parameter"
	}
	return p, note, err
}

func mediaName(mediaType string) string {
	name, _, _ := mime.ParseMediaType(mediaType)
	return name
}

// separator names what stands between the items of a list, or is "" if its key is repeated.
func separator(in endpoint.Location, e endpoint.Encoding) string {
	exploded := e.Style == "" || e.Style == "form"
	if e.Explode != nil {
		exploded = *e.Explode
	}
	if in == endpoint.InQuery && exploded {
		return ""
	}
	switch e.Style {
	case "", "form", "simple":
		return "commas"
	case "spaceDelimited":
		return "spaces"
	case "pipeDelimited":
		return "|"
	case "tabDelimited":
		return "tabs"
	}
	return ""
}

// checkKey reports why an argument's key cannot be its name. KeelBase sends a parameter
// under the name that the model sees, so it cannot be renamed.
func checkKey(a endpoint.Argument, all []endpoint.Argument, taken []parameter) error {
	if !parameterName.MatchString(a.Key) {
		return fmt.Errorf("a parameter's name must match %s", parameterName)
	}
	needed := func(other endpoint.Argument) bool {
		return other.Key == a.Key && other.In != endpoint.InPath && other.Required
	}
	if hasName(taken, a.Key) || !a.Required && slices.ContainsFunc(all, needed) {
		return errors.New("another argument has its name")
	}
	return nil
}

// pathName returns a free name that KeelBase takes. The service never sees it.
func pathName(a endpoint.Argument, all []endpoint.Argument, taken []parameter) string {
	names := []string{a.Key, naming.Snake(a.Key), "path_" + naming.Snake(a.Key)}
	for i := 0; ; i++ {
		names = append(names, "path_"+strconv.Itoa(i+1))
		owns := func(other endpoint.Argument) bool { return other.Key == names[i] && other.Name != a.Name }
		if parameterName.MatchString(names[i]) && !hasName(taken, names[i]) && !slices.ContainsFunc(all, owns) {
			return names[i]
		}
	}
}

func hasName(parameters []parameter, name string) bool {
	return slices.ContainsFunc(parameters, func(p parameter) bool { return p.Name == name })
}
