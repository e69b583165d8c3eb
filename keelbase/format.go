// Package keelbase reads and writes ai_proxy_tools, the setting in which KeelBase
// lists the HTTP operations that its models may call.
//
// An [Exporter] offers a Go service to KeelBase, and a [Compensation] lets KeelBase
// revoke its writes. [Import] goes the other way: it makes a source of tools of a
// service that was built for KeelBase. Package delegation has the tokens for both.
package keelbase

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// setting is the value of ai_proxy_tools.
type setting struct {
	BaseURL  string `json:"baseUrl"`
	Audience string `json:"audience"`
	Tools    []tool `json:"tools"`
}

type tool struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Method      string      `json:"method"`
	Path        string      `json:"path"`
	Parameters  []parameter `json:"parameters"`
	QueryParams []string    `json:"queryParams,omitempty"`
	RiskLevel   string      `json:"riskLevel"`
	RevokePath  string      `json:"revokePath,omitempty"`
}

type parameter struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
}

var (
	toolName      = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	parameterName = regexp.MustCompile(`^[a-z][a-zA-Z0-9_]{0,29}$`)
	audienceName  = regexp.MustCompile(`^[\w.:-]{1,64}$`)
	placeholder   = regexp.MustCompile(`\{([^{}]+)\}`)

	methods     = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	scalarTypes = []string{"string", "integer", "number", "boolean"}
)

// Warning says what an export or import left out of a tool, or changed in it.
type Warning struct {
	// Tool is the tool's name, or "" for the whole document.
	Tool string
	// Skipped says that the tool itself was left out.
	Skipped bool
	Reason  string
}

// String returns the warning as a line for people.
func (w Warning) String() string {
	switch {
	case w.Skipped:
		return w.Tool + " is skipped: " + w.Reason
	case w.Tool != "":
		return w.Tool + ": " + w.Reason
	}
	return w.Reason
}

// warnings returns the warnings for one tool. A skipped tool gets only the reason for that.
func warnings(name string, notes []string, skip error) (all []Warning) {
	if skip != nil {
		return []Warning{{name, true, skip.Error()}}
	}
	for _, note := range notes {
		all = append(all, Warning{name, false, note})
	}
	return all
}

// parseBase parses a base URL. Its error does not quote the text, which may hold a password.
func parseBase(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(text, "/"))
	isHTTP := err == nil && (base.Scheme == "http" || base.Scheme == "https")
	if !isHTTP || base.Host == "" || base.User != nil || strings.ContainsAny(text, "?#") {
		return nil, errors.New("the base URL must be http:// or https:// with a host, and without a user, query or fragment")
	}
	return base, nil
}
