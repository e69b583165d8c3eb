package endpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/delivery"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// maxQuoted is how many characters of an error's body the model reads.
const maxQuoted = 2000

// reply is a response that says that the request succeeded.
type reply struct {
	// result is what the model gets, with secrets removed.
	result any
	// unscrubbed is the body as it came. Only an undo's receipt may read it.
	unscrubbed string
	// unfit says why the result is not the whole response.
	unfit string
	// notes follow the result.
	notes []string

	// status and location are set only if the whole response was read.
	status   int
	location string
}

// interpret turns a response into the tool's result or error.
func (s *Service) interpret(r *request, response *http.Response, scrub secret.Scrubber) (reply, error) {
	data, err := io.ReadAll(io.LimitReader(response.Body, int64(s.MaxResponseBytes)+1))
	mediaType, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	text := string(data)
	if charset, err := htmlindex.Get(parameters["charset"]); err == nil {
		text, _ = charset.NewDecoder().String(text)
	}
	unscrubbed := strings.TrimPrefix(text, "\uFEFF")
	text = scrub(unscrubbed)

	switch status := response.StatusCode; {
	case status == http.StatusSeeOther && !r.mayRepeat:
		return reply{result: "Success. The outcome is at " + scrub(response.Header.Get("Location"))}, nil
	case status/100 != 2:
		return reply{}, s.refusal(r, response, text, scrub)
	case err != nil && r.isRead:
		return reply{}, fmt.Errorf("the response broke off: %w", err)
	case err != nil:
		result := fmt.Sprintf("Success (HTTP %d), but the response broke off. Do not repeat the call.", status)
		return reply{result: result, unfit: "the response broke off"}, nil //nolint:nilerr // the write has succeeded
	case len(data) > s.MaxResponseBytes:
		unfit := fmt.Sprintf("the response is over %d bytes", s.MaxResponseBytes)
		notes := notesOn(r, response, scrub)
		if start := startOfJSON(text); start != nil {
			note := "Truncated: " + unfit + ", so this is only its start, and a next page would skip the rest. Ask for less."
			return reply{result: start, unfit: unfit, notes: append([]string{note}, notes...)}, nil
		}
		return reply{result: "[Truncated: " + unfit + ". Ask for less.]\n" + text, unfit: unfit, notes: notes}, nil
	}
	return reply{
		result:     resultOf(mediaType, data, text, scrub),
		unscrubbed: unscrubbed,
		notes:      notesOn(r, response, scrub),
		status:     response.StatusCode,
		location:   scrub(response.Header.Get("Location")),
	}, nil
}

// resultOf returns a whole body as a result. text is its data, decoded and scrubbed.
func resultOf(mediaType string, data []byte, text string, scrub secret.Scrubber) any {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	switch family, _, _ := strings.Cut(mediaType, "/"); {
	case family == "audio", family == "image" && mediaType != "image/svg+xml":
		return helve.Content{Kind: helve.ContentKind(family), Data: data, MIMEType: mediaType}
	case mediaType == "application/pdf", strings.Contains(text, "\x00"):
		data = []byte(scrub(string(data)))
		return helve.Content{Kind: helve.KindResource, URI: "response:body", Data: data, MIMEType: cmp.Or(mediaType, "application/octet-stream")}
	}
	// Many servers label JSON as text, so an object or list counts whatever its label.
	if value, err := jsontree.Parse(text); err == nil && (!value.IsScalar() || strings.HasSuffix(mediaType, "json")) {
		return json.RawMessage(value.Append(nil))
	}
	return text
}

// refusal returns the error for a response whose status is not 2xx.
func (s *Service) refusal(r *request, response *http.Response, body string, scrub secret.Scrubber) error {
	status := response.StatusCode
	message := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
	switch location := response.Header.Get("Location"); {
	case status/100 == 3 && location != "":
		message += fmt.Sprintf(", to %.500s, which is not followed", scrub(location))
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		route, _, _ := strings.Cut(r.route, "?")
		message += fmt.Sprintf(" for %s %s", r.method, route)
	case status == http.StatusUnauthorized && len(s.Credentials)+len(s.Header) == 0:
		message += ", and no credentials are configured for this service"
	}
	if wait := response.Header.Get("Retry-After"); wait != "" {
		message += fmt.Sprintf(" (Retry-After: %.40s)", scrub(wait))
	}
	if body = strings.TrimSpace(body); body != "" {
		message += fmt.Sprintf(": %.*s", maxQuoted, body)
	}
	if !r.isRead && !delivery.NoEffectStatuses(s.NoEffectStatuses).Covers(status) {
		return delivery.Unknown(message)
	}
	if r.isRead && (status == http.StatusNotFound || status == http.StatusGone) {
		return notFoundError{errors.New(message)}
	}
	if status == http.StatusGone {
		return goneError{errors.New(message)}
	}
	return errors.New(message)
}

// notFoundError says that what a read asked for does not exist.
type notFoundError struct{ error }

func (notFoundError) Is(target error) bool { return target == change.ErrNotFound }

// goneError says that what a request was about has been removed.
type goneError struct{ error }
