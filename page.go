package helve

// Page is one page of a longer list. A tool that returns it lets a model see how
// much there is, and ask for more.
type Page[T any] struct {
	// Items are the items on this page.
	Items []T `json:"items"`
	// Total is the number of items on all pages.
	Total int `json:"total"`
	// Page is the number of this page, from 1.
	Page int `json:"page"`
	// Limit is the most items that a page holds.
	Limit int `json:"limit"`
}

// PageOf returns one page of a list that is in memory. A page or limit below 1 counts as 1.
func PageOf[T any](all []T, page, limit int) Page[T] {
	p := Page[T]{Items: []T{}, Total: len(all), Page: max(page, 1), Limit: max(limit, 1)}
	if p.Page-1 <= len(all)/p.Limit {
		rest := all[(p.Page-1)*p.Limit:]
		p.Items = append(p.Items, rest[:min(len(rest), p.Limit)]...)
	}
	return p
}
