package search

import (
	"math"
	"net/http"
	"strings"

	"github.com/helve/helve"
)

// route is the request that a tool sends. It is the zero one for a tool that is not HTTP.
// Its words are not indexed, since a model must not learn a tool's target by searching.
type route struct {
	method, host string
	depth        int  // how many segments its path has
	isItem       bool // it ends in a placeholder
}

// routeOf reads the target that package endpoint gives a tool: a method, a URL and a digest.
func routeOf(def helve.Definition) route {
	method, rest, _ := strings.Cut(def.Target, " ")
	address, _, _ := strings.Cut(rest, " ")
	if _, afterScheme, isURL := strings.Cut(address, "://"); isURL {
		address = afterScheme
	} else if strings.HasPrefix(address, "/") {
		address = "unknown" + address // its service has no base URL
	} else {
		return route{}
	}
	segments := strings.Split(strings.TrimSuffix(address, "/"), "/")
	return route{method: method, host: segments[0], depth: len(segments) - 1, isItem: strings.HasSuffix(segments[len(segments)-1], "}")}
}

// action returns the usual word for what the route does, which its tool may not have.
func (r route) action() string {
	switch {
	case r.method == http.MethodGet && r.isItem:
		return "get"
	case r.method == http.MethodGet:
		return "list"
	case r.method == http.MethodDelete:
		return "delete"
	case r.method == http.MethodPost && !r.isItem:
		return "create"
	case r.method == http.MethodPost, r.method == http.MethodPut, r.method == http.MethodPatch:
		return "update"
	}
	return ""
}

const (
	// segmentCost is the part of its score that a tool loses for each segment of its route.
	segmentCost = 0.05
	// deprecatedFactor puts a deprecated tool behind the one that replaces it.
	deprecatedFactor = 0.8
)

// priors returns a factor for each tool's score, whatever the query. An API's main things
// have its short routes. A route is compared with the others of its host, so that neither a
// long base URL nor having no route counts against a tool.
func priors(catalog []helve.Definition) []float32 {
	depths, counts := map[string]float64{}, map[string]float64{}
	for _, def := range catalog {
		r := routeOf(def)
		depths[r.host] += float64(r.depth)
		counts[r.host]++
	}
	factors := make([]float32, len(catalog))
	for i, def := range catalog {
		r := routeOf(def)
		excess := float64(r.depth) - depths[r.host]/counts[r.host]
		factors[i] = float32(math.Pow(1-float64(segmentCost), excess))
		if def.Metadata["deprecated"] == true {
			factors[i] *= deprecatedFactor
		}
	}
	return factors
}
