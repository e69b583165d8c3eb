package reflected

import (
	"reflect"
	"sync"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

// Secrets returns the fields tagged secret anywhere in a result, each with its JSON name
// and value. It does not read a value whose type cannot hold one.
func Secrets(result any) []jsontree.Member {
	var search secretSearch
	search.inInterface(reflect.ValueOf(result))
	return search.found
}

// SecretsAt is Secrets for the result that v points to. It allocates nothing if that
// cannot hold a secret.
func SecretsAt[T any](v *T) []jsontree.Member {
	if dynamic, ok := any(v).(*any); ok {
		return Secrets(*dynamic)
	}
	return Secrets(v)
}

// HasSecretField reports whether the type of a result has a field that is tagged secret.
func HasSecretField(result any) bool {
	return result != nil && planFor(reflect.TypeOf(result)).hasSecretField
}

// secretPlan says where values of one type need to be searched.
type secretPlan struct {
	root           *shape.Type
	hasSecretField bool
	mayHoldSecret  map[*shape.Type]bool // for root and the types inside it
}

var secretPlans sync.Map // reflect.Type to *secretPlan

func planFor(t reflect.Type) *secretPlan {
	if plan, ok := secretPlans.Load(t); ok {
		return plan.(*secretPlan)
	}
	// A part of the type that has no JSON form has an invalid shape, which is not searched.
	builder := shape.NewBuilder(shape.Output)
	builder.AnyInterface = true
	root := builder.Type(shape.GoField{Type: goType{t}})
	plan := &secretPlan{root: root, hasSecretField: root.HasSecretField(), mayHoldSecret: map[*shape.Type]bool{}}
	plan.add(root)
	secretPlans.Store(t, plan)
	return plan
}

func (p *secretPlan) add(t *shape.Type) {
	if t == nil || p.mayHoldSecret[t] || !t.MayHoldSecret() {
		return
	}
	p.mayHoldSecret[t] = true
	p.add(t.Elem)
	for _, f := range t.Fields {
		p.add(f.Type)
	}
}

// secretSearch is the state of one walk over a value.
type secretSearch struct {
	found   []jsontree.Member
	visited map[reference]bool
}

// reference identifies a pointer, map or slice.
type reference struct {
	goType  reflect.Type
	address uintptr
	length  int
}

// inInterface searches the value that an interface holds.
func (s *secretSearch) inInterface(v reflect.Value) {
	if !v.IsValid() {
		return
	}
	plan := planFor(v.Type())
	if plan.mayHoldSecret[plan.root] {
		s.in(plan, plan.root, addressable(v))
	}
}

// in searches v, which is addressable.
func (s *secretSearch) in(plan *secretPlan, t *shape.Type, v reflect.Value) {
	if !plan.mayHoldSecret[t] || !s.visit(v) {
		return
	}
	switch t.Kind {
	case shape.Any:
		s.inInterface(v.Elem())
	case shape.Pointer:
		if !v.IsNil() {
			s.in(plan, t.Elem, v.Elem())
		}
	case shape.Slice, shape.Array:
		for i := range v.Len() {
			s.in(plan, t.Elem, v.Index(i))
		}
	case shape.Map:
		for _, value := range v.Seq2() {
			s.in(plan, t.Elem, addressable(value))
		}
	case shape.Struct:
		for _, f := range t.Fields {
			field, present := encodedField(f, v)
			if present && f.Secret {
				s.keep(f, field)
			} else if present {
				s.in(plan, f.Type, field)
			}
		}
	}
}

// visit reports whether v is met for the first time. A result that only a converter
// reads is never encoded, so it may contain itself.
func (s *secretSearch) visit(v reflect.Value) bool {
	ref := reference{goType: v.Type()}
	switch v.Kind() {
	case reflect.Pointer:
		ref.address = v.Pointer()
	case reflect.Map, reflect.Slice:
		ref.address = v.Pointer()
		ref.length = v.Len()
	default:
		return true
	}
	if s.visited[ref] {
		return false
	}
	if s.visited == nil {
		s.visited = map[reference]bool{}
	}
	s.visited[ref] = true
	return true
}

// keep notes a secret field. A value that cannot be encoded is in no result either.
func (s *secretSearch) keep(f *shape.Field, v reflect.Value) {
	text, err := codec.Encode(&v, func(w *codec.Writer, v *reflect.Value) { encode(w, f.Type, f.Rules.Quoted, *v) })
	if err != nil {
		return
	}
	if value, err := jsontree.Parse(text); err == nil {
		s.found = append(s.found, jsontree.Member{Key: f.Name, Value: value})
	}
}
