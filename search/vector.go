package search

import "math"

// vector has the length 1, so that the product of two is their cosine. Or it is all zeros.
type vector []float32

// newVector returns a scaled copy of some numbers, or nil if they are none or not finite.
func newVector(numbers []float32) vector {
	var squares float64
	for _, n := range numbers {
		squares += float64(n) * float64(n)
	}
	if len(numbers) == 0 || math.IsNaN(squares) || math.IsInf(squares, 0) {
		return nil
	}
	v := make(vector, len(numbers))
	if length := math.Sqrt(squares); length > 0 {
		for i, n := range numbers {
			v[i] = float32(float64(n) / length)
		}
	}
	return v
}

func (v vector) dot(other vector) (sum float32) {
	for i, n := range v {
		sum += n * other[i]
	}
	return sum
}

// maxCached is how many vectors a cache holds at most.
const maxCached = 2048

// vectorCache keeps the vectors of the texts that were used last. When its newer half is
// full, it drops the older half.
type vectorCache struct{ newer, older map[string]vector }

func (c *vectorCache) get(text string) vector {
	if v := c.newer[text]; v != nil {
		return v
	}
	v := c.older[text]
	c.put(text, v)
	return v
}

func (c *vectorCache) put(text string, v vector) {
	if v == nil {
		return
	}
	if c.newer == nil || len(c.newer) == maxCached/2 {
		c.older = c.newer
		c.newer = map[string]vector{}
	}
	c.newer[text] = v
}
