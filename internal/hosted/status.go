package hosted

import "time"

// Status is the state of the sources, and of the configuration.
type Status struct {
	Sources []Source `json:"sources"`
	// Reload is nil until the configuration has been read a second time.
	Reload *Reload `json:"reload,omitempty"`
	// ReloadFailures counts the reloads that have failed since the start. It is for metrics.
	ReloadFailures int64 `json:"-"`
}

// Source is the state of one source.
type Source struct {
	Name  string `json:"name"`
	State State  `json:"state"`
	// Tools is how many are listed. A source that is down keeps those that it last had.
	Tools int    `json:"tools"`
	Error string `json:"error,omitempty"`
}

// State says whether Helve has what it needs of a source: its description, or a link to its plugin.
type State string

// The states.
const (
	Up       State = "up"
	Starting State = "starting"
	Down     State = "down"
)

// Reload is the last try to read the configuration again.
type Reload struct {
	At time.Time `json:"at"`
	// Error says why the old configuration is still in force.
	Error string `json:"error,omitempty"`
	// Warnings are about a configuration that is in force, such as a change that needs a restart.
	Warnings []string `json:"warnings,omitempty"`
}

// CurrentStatus returns the status, which has no sources unless the tools are the command's.
func (t Tools) CurrentStatus() Status {
	var status Status
	if t.Status != nil {
		status = t.Status()
	}
	if status.Sources == nil {
		status.Sources = []Source{}
	}
	return status
}
