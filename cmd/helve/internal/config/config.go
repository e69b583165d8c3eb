// Package config reads the configuration file of the helve command.
package config

import (
	"encoding/json"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
)

// Config is the configuration, with its variables filled in.
type Config struct {
	// Listen is the address that the gateway serves on.
	Listen string `json:"listen" helve:"default=127.0.0.1:8484"`
	// URL is where people reach the gateway. Set it behind a proxy.
	URL string `json:"url,omitempty" helve:"pattern=^https?://"`
	// TLS makes the gateway serve HTTPS.
	TLS *struct {
		CertFile string `json:"cert_file"`
		// KeyFile holds the certificate's private key, in PEM.
		KeyFile string `json:"key_file"`
	} `json:"tls"`
	// OIDC lets people and MCP clients sign in with an identity provider.
	OIDC *gateway.OIDC `json:"oidc"`
	// Disclose makes MCP clients search for tools, in place of listing them all.
	Disclose *struct {
		// Pinned are the tools that are always listed.
		Pinned []string `json:"pinned,omitempty"`
	} `json:"disclose"`
	// Search has synonyms and embeddings for every search.
	Search Search `json:"search,omitzero"`
	// SessionLifetime is how long someone stays signed in to the console.
	SessionLifetime time.Duration `json:"session_lifetime,omitempty" helve:"min=1s"`

	// Database is a SQLite file, helve.db by default, or a postgres:// URL.
	Database string `json:"database,omitempty" helve:"secret"`
	// Key encrypts what is stored, and seals the audit log.
	Key string `json:"key,omitempty" helve:"secret,min=32"`
	// KeyFile holds the key. For a new database it is made if it does not exist.
	KeyFile string `json:"key_file,omitempty"`
	// PreviousKeys open the database until "helve keys rotate" has put it under the key.
	PreviousKeys []string `json:"previous_keys,omitempty" helve:"secret,item_min=32"`
	// Retention is how long records and ended operations are kept. Zero is for ever.
	Retention time.Duration `json:"retention,omitempty" helve:"min=0s"`

	// Tenant is the attribute of principals that keeps tenants apart.
	Tenant string `json:"tenant,omitempty"`

	// Rules raise the risk of calls, deny them, hide tools and name approvers.
	Rules []govern.Rule `json:"rules,omitempty"`
	// Approval says how calls wait for people.
	Approval Approval `json:"approval,omitzero"`
	// Quotas limit calls. Each replica counts its own.
	Quotas []Quota `json:"quotas,omitempty"`

	// Sources are where the tools come from.
	Sources []Source `json:"sources,omitempty"`
	// Lock is the file that pins the tools of plugins.
	Lock string `json:"lock,omitempty"`
	// Tools has overrides, by name or glob.
	Tools map[string]Override `json:"tools,omitempty"`

	*File `json:"-"`
}

// Approval says how calls wait for people.
type Approval struct {
	// Wait is how long a call waits for a decision before it answers "pending".
	Wait time.Duration `json:"wait,omitempty"`
	// Expiry is how long an operation can stay pending.
	Expiry time.Duration `json:"expiry,omitempty"`
	// Lease is how long a replica may be silent before its running calls count as unknown.
	Lease time.Duration `json:"lease,omitempty"`
	// MaxPending is how many operations one person can have waiting.
	MaxPending int `json:"max_pending,omitempty" helve:"min=1"`
	// Webhooks are told when an operation needs someone.
	Webhooks []Webhook `json:"webhooks,omitempty"`
}

// Quota is a helve.Quota.
type Quota struct {
	// Calls is how many may start in each interval.
	Calls    int           `json:"calls,omitempty" helve:"min=1"`
	Interval time.Duration `json:"interval,omitempty"`
	// Concurrent is how many may run at once.
	Concurrent int `json:"concurrent,omitempty" helve:"min=1"`
	// Wait is how long a call waits for its turn.
	Wait time.Duration `json:"wait,omitempty"`
	// Tools names the tools that it is for. With none, it is for all.
	Tools []string `json:"tools,omitempty"`
	// PerTool counts each tool by itself.
	PerTool bool `json:"per_tool,omitempty"`
	// PerPrincipal counts each person by themselves.
	PerPrincipal bool `json:"per_principal,omitempty"`
}

// Source is where some tools come from. It has exactly one kind.
type Source struct {
	// Name is in the metadata of its tools, as "source".
	Name string `json:"name" helve:"pattern=^[A-Za-z0-9_.-]+$"`
	// Prefix goes before each tool's name.
	Prefix string `json:"prefix,omitempty" helve:"pattern=^[A-Za-z_][A-Za-z0-9_-]{0,31}$"`

	// OpenAPI is the file or URL of an OpenAPI description.
	OpenAPI string `json:"openapi,omitempty"`
	// KeelBase is the file or URL of a KeelBase configuration.
	KeelBase string `json:"keelbase,omitempty"`
	// MCP is an MCP server, as a command or a URL.
	MCP *MCP `json:"mcp"`
	// MCPServers is an MCP client's file of servers.
	MCPServers string `json:"mcp_servers,omitempty"`
	// Commands are programs that run in a sandbox.
	Commands []Command `json:"commands,omitempty"`
	// Shell gives a shell in a sandbox.
	Shell *Sandbox `json:"shell"`

	// Required keeps a server from starting, or from reloading, while the source is down.
	Required bool `json:"required,omitempty"`
	// Trusted lets a remote source lower the risk of its tools.
	Trusted bool `json:"trusted,omitempty"`
	// Timeout limits each call.
	Timeout time.Duration `json:"timeout,omitempty"`

	// BaseURL is where requests go, in place of the description's server.
	BaseURL string `json:"base_url,omitempty"`
	// Headers are sent with each request.
	Headers map[string]string `json:"headers,omitempty" helve:"secret"`
	// Auth has the credentials that requests carry.
	Auth *Auth `json:"auth"`
	// Delegation makes each request carry a signed token that names the person.
	Delegation *Delegation `json:"delegation"`
	// MaxResponseBytes limits what is read of a response.
	MaxResponseBytes int `json:"max_response_bytes,omitempty" helve:"min=1"`
	// PublicHeaders names those of Headers whose values are no secrets.
	PublicHeaders []string `json:"public_headers,omitempty"`
	// NoEffectStatuses are further HTTP statuses with which the source says that a write had no effect.
	NoEffectStatuses []int `json:"no_effect_statuses,omitempty"`

	// Infer finds a before and an undo for the writes that state none.
	Infer bool `json:"infer,omitempty"`

	// Shape keeps results within MaxResultBytes, and schemas small.
	Shape bool `json:"shape,omitempty"`
	// MaxResultBytes limits a shaped result.
	MaxResultBytes int `json:"max_result_bytes,omitempty" helve:"min=1024"`

	// Only keeps some of the operations of a description.
	Only Filter `json:"only,omitzero"`
	// RemoteRefs lets a description refer to other hosts and folders.
	RemoteRefs bool `json:"remote_refs,omitempty"`

	// Sandbox confines a plugin's process.
	Sandbox *Sandbox `json:"sandbox"`
	// PrefixServers puts the name of each of MCPServers before its tools.
	PrefixServers bool `json:"prefix_servers,omitempty"`
}

// MCP is a plugin: a command or a URL.
type MCP struct {
	Command []string          `json:"command,omitempty"`
	Env     map[string]string `json:"env,omitempty" helve:"secret"`
	Dir     string            `json:"dir,omitempty"`
	URL     string            `json:"url,omitempty" helve:"secret,pattern=^https?://"`
	SSE     bool              `json:"sse,omitempty"`
}

// Command is a program as a tool.
type Command struct {
	Name        string                     `json:"name"`
	Description string                     `json:"description" helve:"min=1"`
	Risk        helve.Risk                 `json:"risk,omitzero"`
	Run         []string                   `json:"run" helve:"min=1"`
	Params      map[string]json.RawMessage `json:"params,omitempty"`
	Sandbox     Sandbox                    `json:"sandbox,omitzero"`
}

// Sandbox is a sandbox.Policy.
type Sandbox struct {
	Read           []string          `json:"read,omitempty"`
	Write          []string          `json:"write,omitempty"`
	Network        bool              `json:"network,omitempty"`
	Dir            string            `json:"dir,omitempty"`
	Env            map[string]string `json:"env,omitempty" helve:"secret"`
	Timeout        time.Duration     `json:"timeout,omitempty"`
	MaxOutputBytes int               `json:"max_output_bytes,omitempty" helve:"min=1"`
	MaxProcesses   int               `json:"max_processes,omitempty" helve:"min=1"`
	MaxFileBytes   int64             `json:"max_file_bytes,omitempty" helve:"min=1"`
	MaxMemoryBytes int64             `json:"max_memory_bytes,omitempty" helve:"min=1"`
	Unconfined     bool              `json:"unconfined,omitempty"`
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
		Audience     string   `json:"audience,omitempty"`
		Resource     string   `json:"resource,omitempty"`
	} `json:"oauth2"`
	PerUser *PerUser `json:"per_user"`
}

// Delegation makes each request to a source carry a signed token that names the call's principal.
type Delegation struct {
	Secret   string        `json:"secret,omitempty" helve:"secret"`
	KeyFile  string        `json:"key_file,omitempty"`
	Audience string        `json:"audience" helve:"min=1"`
	Issuer   string        `json:"issuer,omitempty"`
	TTL      time.Duration `json:"ttl,omitempty"`
}
