package dialect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// maxBranches limits how many anyOf branches get a copy of the constraints beside
// them, since nested choices multiply.
const maxBranches = 5000

// rewriter takes a portable schema into a dialect.
type rewriter struct {
	*Dialect
	keepNulls bool
	absent    map[*schema]map[string]bool
	branches  int   // anyOf branches met so far
	err       error // the first reason why the schema cannot be strict
}

// refuse records why the schema cannot be strict. Other dialects never fail.
func (r *rewriter) refuse(path, reason string) {
	if r.err == nil && r.closed {
		r.err = fmt.Errorf("%s %s", cmp.Or(path, "the arguments object"), reason)
	}
}

func (r *rewriter) rewrite(s *schema, path string, depth int) *schema {
	if !s.Is(jsontree.Object) {
		return s
	}
	if r.maxDepth > 0 && depth >= r.maxDepth {
		s = jsonschema.Outline(s, "It nests deeper than is shown here.")
		s.Delete("type")
	}
	if r.keywords != nil {
		s = r.simplify(s, path)
	}
	if jsonschema.HasType(s, "array") && s.Get("items") == nil {
		s.Set("items", jsontree.NewObject())
	}
	if r.closed {
		r.close(s, path)
	}
	optional := r.nullsForAbsent(s, path)
	moveToDescription(s, r.refuses)

	names := map[*schema]string{}
	for _, p := range slices.Concat(s.Get("properties").Fields(), s.Get("$defs").Fields()) {
		names[p.Value] = jsontree.Pointer(p.Key)
	}
	jsonschema.Children(s, func(keyword string, child *schema) *schema {
		name := names[child]
		if keyword == "items" {
			name = "/*"
		}
		out := r.rewrite(child, path+name, depth+1)
		if optional[child] {
			return jsonschema.Nullable(out, jsonschema.OptionalProperty)
		}
		return out
	})
	if r.noRefs && len(s.Get("properties").Fields()) == 0 {
		s.Delete("properties")
	}
	return s
}

// simplify rewrites s so that anyOf is its only way to combine schemas, and so that
// an anyOf or a $ref has no constraints beside it. Several APIs accept nothing else.
func (r *rewriter) simplify(s *schema, path string) *schema {
	if s.Get("$ref") != nil && len(s.Members) > 1 {
		if s.Get("properties") != nil {
			r.refuse(path, "extends a recursive schema")
		}
		ref := jsontree.NewObject().Set("$ref", s.Get("$ref"))
		s.Delete("$ref", "type", "properties", "required", "additionalProperties")
		moveToDescription(s, func(keyword string, _ *jsontree.Value) bool { return jsonschema.IsConstraint(keyword) })
		return s.Set("anyOf", jsontree.NewArray(ref))
	}
	if slices.ContainsFunc(append(s.Get("allOf").List(), s.Get("then"), s.Get("else")), declaresMoreThan(s)) {
		r.refuse(path, "declares properties under a condition")
	}
	if s.Get("anyOf") == nil && s.Get("oneOf") != nil {
		s.Set("anyOf", s.Get("oneOf"))
		s.Delete("oneOf")
	}
	if value := s.Get("const"); value != nil && !r.keywords["const"] {
		s.Set("enum", jsontree.NewArray(value))
		s.Delete("const")
	}
	if tuple := s.Get("prefixItems").Clone(); tuple != nil {
		if rest := s.Get("items"); len(rest.Fields()) > 0 && rest.Get("not") == nil {
			tuple.Items = append(tuple.Items, rest)
		}
		s.Set("items", jsonschema.AnyOf(tuple.Items...))
	}
	inferType(s)
	if types := s.Get("type").Strings(); len(types) > 1 && r.oneType && s.Get("anyOf") == nil {
		branches := jsontree.NewArray()
		for _, t := range types {
			branches.Items = append(branches.Items, jsontree.NewObject().Set("type", jsontree.NewString(t)))
		}
		s.Set("anyOf", branches)
	}
	if s.Get("anyOf") != nil {
		r.distribute(s, path)
	}
	return s
}

// declaresMoreThan returns a test for whether a schema lists a property that s does not.
func declaresMoreThan(s *schema) func(*schema) bool {
	return func(part *schema) (more bool) {
		jsonschema.Walk(part, func(inner *schema) {
			for _, p := range inner.Get("properties").Fields() {
				more = more || s.At("properties", p.Key) == nil
			}
		})
		return more
	}
}

// distribute moves the constraints beside an anyOf into its branches.
func (r *rewriter) distribute(s *schema, path string) {
	branches := s.Get("anyOf").Items
	shaped := slices.ContainsFunc(branches, func(b *schema) bool {
		return cmp.Or(b.Get("type"), b.Get("properties"), b.Get("$ref"), b.Get("enum"), b.Get("const")) != nil
	})
	r.branches += len(branches)
	// Branches that only add constraints, such as a required list, read better as words.
	if (!shaped && s.Get("type") != nil) || r.branches > maxBranches {
		if shaped {
			r.refuse(path, "has too many alternatives")
		}
		moveToDescription(s, only("anyOf"))
		if r.oneType && s.Get("type").Is(jsontree.Array) {
			moveToDescription(s, only("type"))
		}
		return
	}
	common := jsontree.NewObject()
	s.Members = slices.DeleteFunc(s.Members, func(m jsontree.Member) bool {
		moves := jsonschema.IsConstraint(m.Key) && m.Key != "anyOf"
		if moves {
			common.Members = append(common.Members, m)
		}
		return moves
	})
	for _, branch := range branches {
		if branch.Get("type").Str() != "null" {
			jsonschema.Merge(branch, common.Clone())
			dropInapplicable(branch)
		}
	}
}

// dropInapplicable removes what cannot apply to a value of the schema's types.
func dropInapplicable(s *schema) {
	if s.Get("type") == nil {
		return
	}
	if !jsonschema.HasType(s, "object") {
		s.Delete("properties", "required", "additionalProperties")
	}
	if !jsonschema.HasType(s, "array") {
		s.Delete("items", "minItems", "maxItems")
	}
	if enum := s.Get("enum"); len(enum.List()) > 1 && !jsonschema.HasType(s, "null") {
		enum.Items = slices.DeleteFunc(enum.Items, func(v *jsontree.Value) bool { return v.Is(jsontree.Null) })
	}
}

// inferType gives a schema without a type the one that its other keywords imply.
func inferType(s *schema) {
	if s.Get("type") != nil {
		return
	}
	var types []string
	for _, value := range append(slices.Clip(s.Get("enum").List()), s.Get("const")) {
		if value != nil && !slices.Contains(types, jsonschema.TypeName(value.Kind)) {
			types = append(types, jsonschema.TypeName(value.Kind))
		}
	}
	switch {
	case len(types) > 0:
		jsonschema.SetTypes(s, types)
	case s.Get("properties") != nil:
		jsonschema.SetTypes(s, []string{"object"})
	case s.Get("items") != nil:
		jsonschema.SetTypes(s, []string{"array"})
	}
}

// unportable matches what Go's regular expressions have and an API's may lack.
var unportable = regexp.MustCompile(`\\[bBpPAzQC]|\\x\{|\(\?[^:]|\[:\^?[a-z]+:\]`)

// refuses reports whether the API rejects a keyword with this value.
func (r *rewriter) refuses(keyword string, value *jsontree.Value) bool {
	refusedKind := func(v *jsontree.Value) bool { return r.enums != nil && !slices.Contains(r.enums, v.Kind) }
	switch {
	case r.keywords != nil && !r.keywords[keyword]:
		return true
	case keyword == "pattern":
		return unportable.MatchString(value.Str())
	case keyword == "format":
		return r.formats != nil && !r.formats[value.Str()]
	case keyword == "enum":
		return slices.ContainsFunc(value.Items, refusedKind)
	case keyword == "const":
		return refusedKind(value)
	case keyword == "minItems":
		return r.fewMinItems && value.Text != "0" && value.Text != "1"
	}
	return false
}
