package jsonschema

import "github.com/helve/helve/internal/jsontree"

// A schema is tangled if writing out its references would cost far more than keeping them.
// This file finds that out without writing anything. Its limits choose the form of a tool's
// schema, and so its fingerprint: they must not change.
const (
	// A schema may grow to smallBytes, or else to maxGrowth times its size.
	smallBytes = 64 << 10
	maxGrowth  = 6
	// maxRecursive bounds the definitions that refer back to themselves.
	maxRecursive = 16
	// maxNesting bounds the schemas inside each other, once written out.
	maxNesting = 100
)

// extent is the size of a schema.
type extent struct {
	bytes, schemas, nesting int
}

// summary describes a schema without what it refers to.
type summary struct {
	extent
	// targets has what each of its references leads to.
	targets []*jsontree.Value
}

func summaryOf(root *jsontree.Value, targetOf targetFunc) *summary {
	sum := new(summary)
	var visit func(s *jsontree.Value, nesting int)
	visit = func(s *jsontree.Value, nesting int) {
		sum.bytes += ownBytes(s)
		sum.schemas++
		sum.nesting = max(sum.nesting, nesting)
		if target := targetOf(s); target != nil {
			sum.targets = append(sum.targets, target)
		}
		Children(s, func(keyword string, child *jsontree.Value) *jsontree.Value {
			if keyword != "$defs" && keyword != "definitions" {
				visit(child, nesting+1)
			}
			return child
		})
	}
	visit(root, 1)
	return sum
}

// punctuation is roughly what quotes, colons and commas add to a key or a value.
const punctuation = 3

// ownBytes returns about how long a schema's text is, without the schemas inside it.
func ownBytes(s *jsontree.Value) int {
	bytes := punctuation
	for _, m := range s.Fields() {
		switch {
		case m.Key == "$defs" || m.Key == "definitions" || m.Key == "components":
		case holdsSchemas(m.Key):
			bytes += len(m.Key) + punctuation
		case namesSchemas(m.Key):
			for _, named := range m.Value.Members {
				bytes += len(named.Key) + punctuation
			}
		default:
			bytes += len(m.Key) + valueBytes(m.Value)
		}
	}
	return bytes
}

func valueBytes(v *jsontree.Value) int {
	bytes := len(v.Text) + punctuation
	for _, item := range v.Items {
		bytes += valueBytes(item)
	}
	for _, m := range v.Members {
		bytes += len(m.Key) + valueBytes(m.Value)
	}
	return bytes
}

func (l Links) areTangled(root *jsontree.Value) bool {
	return len(l) > 0 && isTangled(root, func(s *jsontree.Value) *summary { return summaryOf(s, l.target) })
}

// isTangled asks for the summary of root, and of each schema that it leads to, at most once.
func isTangled(root *jsontree.Value, summarize func(*jsontree.Value) *summary) bool {
	g := growth{summarize: summarize, written: map[*jsontree.Value]*extent{}, recursive: map[*jsontree.Value]bool{}}
	whole := g.measure(root, 0).bytes + g.asideBytes
	return g.isHopeless || whole > smallBytes && whole > maxGrowth*g.ownBytes
}

// growth measures a schema as [Inline] would write it.
type growth struct {
	summarize func(*jsontree.Value) *summary
	written   map[*jsontree.Value]*extent // nil while a schema is being measured
	recursive map[*jsontree.Value]bool

	ownBytes   int // of each schema once
	asideBytes int // of the recursive ones, which go into $defs
	isHopeless bool
}

// measure returns what a reference to s turns into. hops references lead to it.
func (g *growth) measure(s *jsontree.Value, hops int) extent {
	known, seen := g.written[s]
	if known != nil {
		return *known
	}
	if seen {
		g.recursive[s] = true
		return extent{}
	}
	g.isHopeless = g.isHopeless || hops > maxNesting
	if g.isHopeless {
		return extent{}
	}
	g.written[s] = nil
	own := g.summarize(s)
	g.ownBytes += own.bytes
	whole := own.extent
	for _, target := range own.targets {
		inner := g.measure(target, hops+1)
		whole.bytes += inner.bytes
		whole.nesting = max(whole.nesting, own.nesting+inner.nesting)
		const absurdBytes = 1 << 29 // and far from an overflow
		if whole.bytes > absurdBytes || whole.nesting > maxNesting || len(g.recursive) > maxRecursive {
			g.isHopeless = true
			break
		}
	}
	if g.recursive[s] {
		g.asideBytes += whole.bytes
		whole = extent{}
	}
	g.written[s] = &whole
	return whole
}
