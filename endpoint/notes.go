package endpoint

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// This file words what a response's headers say and its body does not. Without that, one
// page looks like the whole list, and a new item can have no id.

// maxNote bounds a note, since the service chooses its text.
const maxNote = 2000

var (
	totalHeaders  = []string{"X-Total-Count", "X-Total", "Total-Count", "X-Pagination-Total-Count", "X-Wp-Total"}
	pagesHeaders  = []string{"X-Total-Pages", "X-Page-Count", "X-Pagination-Page-Count", "X-Wp-Totalpages"}
	cursorHeaders = []string{"X-Next-Cursor", "Next-Cursor", "X-Next-Page-Token", "X-Continuation-Token"}
	moreHeaders   = []string{"X-Has-More", "X-Hasmore"}

	// linkValue matches one link of RFC 8288, and linkRelation its relation.
	linkValue    = regexp.MustCompile(`<([^>]*)>((?:"[^"]*"|[^,"])*)`)
	linkRelation = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))`)
	// itemRange matches a Content-Range, with its unit and its total.
	itemRange = regexp.MustCompile(`^(?:(\w+) )?(?:\d+-\d+|\*)/(\d+)$`)
	plainWord = regexp.MustCompile(`^[\w.-]+$`)
	// positionKey matches a key of a query that says where a page starts, unless sizeKey does too.
	positionKey = regexp.MustCompile(`(?i)page|offset|cursor|after|before|start|skip|since|until|from|marker|token|continu|next|(max|min).?id`)
	sizeKey     = regexp.MustCompile(`(?i)size|per.?page|limit|count|len`)
)

// notesOn returns the notes on a response that has succeeded.
func notesOn(r *request, response *http.Response, scrub secret.Scrubber) (notes []string) {
	paging := strings.TrimSpace(nextPage(r, response.Header) + " " + totals(response.Header))
	for _, note := range []string{paging, whereItIs(response)} {
		if note != "" {
			notes = append(notes, fmt.Sprintf("%.*s", maxNote, strings.ToValidUTF8(scrub(note), "\uFFFD")))
		}
	}
	return notes
}

func nextPage(r *request, header http.Header) string {
	const lead = "There is a next page"
	if link := linkTo(header, "next"); link != "" {
		if changes := r.changesFor(link); changes != nil {
			return lead + ": call again with " + strings.Join(changes, " and ") + "."
		}
		return lead + ", at " + link + " ."
	}
	if page, ok := numberIn(header, "X-Next-Page"); ok {
		return fmt.Sprintf("%s: page=%d.", lead, page)
	}
	if cursor := firstOf(header, cursorHeaders...); cursor != "" {
		return lead + ", whose cursor is " + jsontree.Quote(cursor) + "."
	}
	if strings.EqualFold(firstOf(header, moreHeaders...), "true") {
		return lead + "."
	}
	return ""
}

// linkTo returns the target of the first link with a relation, or "".
func linkTo(header http.Header, relation string) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		rel := linkRelation.FindStringSubmatch(link[2])
		if rel != nil && slices.Contains(strings.Fields(strings.ToLower(rel[1]+rel[2])), relation) {
			return link[1]
		}
	}
	return ""
}

// changesFor returns the arguments that would turn the request into a link's, as name=value.
// It returns nil if the tool's arguments cannot do that.
func (r *request) changesFor(link string) (changes []string) {
	next, err := url.Parse(link)
	if err != nil {
		return nil
	}
	sent, _ := url.ParseQuery(encode(r.query, "&"))
	wanted := next.Query()
	reachesAll := r.endsLike(next)
	hasPosition := false
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		name, value := r.argumentFor(key), wanted.Get(key)
		if slices.Equal(wanted[key], sent[key]) || name == "" && slices.Contains(r.secrets, value) {
			continue
		}
		if name == "" || len(wanted[key]) > 1 {
			reachesAll = false
			continue
		}
		hasPosition = hasPosition || positionKey.MatchString(key) && !sizeKey.MatchString(key)
		if !plainWord.MatchString(value) {
			value = jsontree.Quote(value)
		}
		changes = append(changes, name+"="+value)
	}
	// A link often spells out defaults, such as the page size. If what moves it on is out of
	// the arguments' reach, those alone would get the same page again.
	if !reachesAll && !hasPosition {
		return nil
	}
	return changes
}

// endsLike reports whether a link's path ends as the request's does. The start can differ
// for the same list, as it does behind a proxy.
func (r *request) endsLike(link *url.URL) bool {
	own, err := url.Parse(r.url)
	return link.Path == "" || err == nil && path.Base(own.Path) == path.Base(link.Path)
}

// argumentFor returns the name of the argument that gives a key of the query, or "".
func (r *request) argumentFor(key string) string {
	for _, a := range r.arguments {
		if a.in == InQuery && a.key == key {
			return a.name
		}
	}
	return ""
}

func totals(header http.Header) string {
	items, hasItems := numberIn(header, totalHeaders...)
	if match := itemRange.FindStringSubmatch(header.Get("Content-Range")); !hasItems && match != nil && match[1] != "bytes" {
		total, err := strconv.ParseUint(match[2], 10, 64)
		items, hasItems = total, err == nil
	}
	pages, hasPages := numberIn(header, pagesHeaders...)
	switch {
	case hasItems && hasPages:
		return fmt.Sprintf("Items in all: %d. Pages: %d.", items, pages)
	case hasItems:
		return fmt.Sprintf("Items in all: %d.", items)
	case hasPages:
		return fmt.Sprintf("Pages in all: %d.", pages)
	}
	return ""
}

// whereItIs tells of what a write has made or begun.
func whereItIs(response *http.Response) string {
	location := firstOf(response.Header, "Location", "Operation-Location")
	switch {
	case response.StatusCode == http.StatusCreated && location != "":
		return "The new item is at " + location
	case response.StatusCode != http.StatusAccepted:
		return ""
	}
	const accepted = "The service has accepted the request (HTTP 202), and may not have finished it. Do not repeat it."
	if location = cmp.Or(location, response.Header.Get("Content-Location")); location != "" {
		return accepted + " Its state is at " + location
	}
	return accepted
}

func firstOf(header http.Header, names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(header.Get(name)); value != "" {
			return value
		}
	}
	return ""
}

func numberIn(header http.Header, names ...string) (uint64, bool) {
	n, err := strconv.ParseUint(firstOf(header, names...), 10, 64)
	return n, err == nil
}
