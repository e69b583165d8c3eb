// Package config reads the configuration file of the helve command.
package config

import (
	"time"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/override"
)

// Config is the configuration, with its variables filled in.
type Config struct {
	Listen string `json:"listen" helve:"default=127.0.0.1:8484"`
	URL    string `json:"url,omitempty" helve:"pattern=^https?://"`
	TLS    *struct {
		CertFile string `json:"cert_file"`
		KeyFile  string `json:"key_file"`
	} `json:"tls"`
	OIDC     *gateway.OIDC `json:"oidc"`
	Disclose *struct {
		Pinned []string `json:"pinned,omitempty"`
	} `json:"disclose"`

	Database string `json:"database,omitempty" helve:"secret"`
	Key      string `json:"key,omitempty" helve:"secret,min=32"`
	KeyFile  string `json:"key_file,omitempty"`

	Rules    []govern.Rule `json:"rules,omitempty"`
	Approval Approval      `json:"approval,omitzero"`
	Quotas   []Quota       `json:"quotas,omitempty"`

	Sources []Source `json:"sources,omitempty"`
	// Tools has overrides, by name or glob.
	Tools map[string]override.Override `json:"tools,omitempty"`

	*File `json:"-"`
}

// Approval says how calls wait for people.
type Approval struct {
	Wait       time.Duration `json:"wait,omitempty"`
	Expiry     time.Duration `json:"expiry,omitempty"`
	Lease      time.Duration `json:"lease,omitempty"`
	MaxPending int           `json:"max_pending,omitempty" helve:"min=1"`
	Webhooks   []struct {
		URL    string `json:"url" helve:"secret,pattern=^https?://"`
		Secret string `json:"secret" helve:"secret"`
	} `json:"webhooks,omitempty"`
}

// Quota is a helve.Quota.
type Quota struct {
	Calls        int           `json:"calls,omitempty" helve:"min=1"`
	Interval     time.Duration `json:"interval,omitempty"`
	Concurrent   int           `json:"concurrent,omitempty" helve:"min=1"`
	Wait         time.Duration `json:"wait,omitempty"`
	Tools        []string      `json:"tools,omitempty"`
	PerTool      bool          `json:"per_tool,omitempty"`
	PerPrincipal bool          `json:"per_principal,omitempty"`
}

// Source is where some tools come from. It has exactly one kind.
type Source struct {
	Name   string `json:"name" helve:"pattern=^[A-Za-z0-9_.-]+$"`
	Prefix string `json:"prefix,omitempty" helve:"pattern=^[A-Za-z_][A-Za-z0-9_-]{0,31}$"`

	OpenAPI  string `json:"openapi,omitempty"`
	KeelBase string `json:"keelbase,omitempty"`

	// Trusted lets a remote source lower the risk of its tools.
	Trusted bool          `json:"trusted,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`

	BaseURL          string            `json:"base_url,omitempty"`
	Headers          map[string]string `json:"headers,omitempty" helve:"secret"`
	Auth             *Auth             `json:"auth"`
	Delegation       *Delegation       `json:"delegation"`
	MaxResponseBytes int               `json:"max_response_bytes,omitempty" helve:"min=1"`

	Only       Filter `json:"only,omitzero"`
	RemoteRefs bool   `json:"remote_refs,omitempty"`
}

// Filter keeps some of the operations of an OpenAPI description.
type Filter struct {
	Tags    []string `json:"tags,omitempty"`
	Methods []string `json:"methods,omitempty"`
	Paths   []string `json:"paths,omitempty"`
}

// Auth has the credentials of a source.
type Auth struct {
	Bearer string `json:"bearer,omitempty" helve:"secret"`
	Basic  *struct {
		User     string `json:"user"`
		Password string `json:"password,omitempty" helve:"secret"`
	} `json:"basic"`
	APIKey *struct {
		In    string `json:"in" helve:"default=header,enum=header|query|cookie"`
		Name  string `json:"name" helve:"min=1"`
		Value string `json:"value" helve:"secret"`
	} `json:"api_key"`
	OAuth2 *struct {
		TokenURL     string   `json:"token_url" helve:"pattern=^https?://"`
		ClientID     string   `json:"client_id"`
		ClientSecret string   `json:"client_secret" helve:"secret"`
		Scopes       []string `json:"scopes,omitempty"`
	} `json:"oauth2"`
}

// Delegation has a source sent a signed token that names each call's principal.
type Delegation struct {
	Secret   string        `json:"secret,omitempty" helve:"secret"`
	KeyFile  string        `json:"key_file,omitempty"`
	Audience string        `json:"audience" helve:"min=1"`
	Issuer   string        `json:"issuer,omitempty"`
	TTL      time.Duration `json:"ttl,omitempty"`
}
