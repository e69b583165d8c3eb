package keelbase

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/helve/helve/delegation"
)

// Handler serves GET /keelbase/proxy-tools/export and GET /keelbase/status; mount it
// at /keelbase/. It asks for no token and shows no secret. The status describes the
// verifier that guards the service, and the paths that the caller has put behind it.
func (e Exporter) Handler(verifier delegation.Verifier, protectedPaths ...string) http.Handler {
	s, warnings, err := e.setting()
	report := e.status(s, warnings, err, verifier, protectedPaths)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /keelbase/status", func(w http.ResponseWriter, _ *http.Request) { reply(w, report) })
	mux.HandleFunc("GET /keelbase/proxy-tools/export", func(w http.ResponseWriter, _ *http.Request) {
		if err != nil {
			refuse(w, http.StatusInternalServerError, "export.misconfigured", err.Error())
			return
		}
		reply(w, s)
	})
	return mux
}

type object = map[string]any

func (e Exporter) status(s setting, warnings []Warning, exportErr error, v delegation.Verifier, protectedPaths []string) object {
	notes, problems := []string{}, []string{}
	for _, w := range warnings {
		notes = append(notes, w.String())
	}
	if exportErr != nil {
		problems = append(problems, exportErr.Error())
	} else if len(s.Tools) == 0 {
		notes = append(notes, "no tool is exported")
	}
	switch err := v.Check(); {
	case err != nil:
		problems = append(problems, err.Error())
	case v.Audience != e.Audience:
		problems = append(problems, "the verifier's audience is not the exported one, so it refuses KeelBase's tokens")
	case v.Key.Algorithm() != "HS256":
		problems = append(problems, "KeelBase signs with a shared secret, and the verifier has another kind of key")
	}

	names := []string{}
	risks := map[string]int{}
	revocable := 0
	for _, t := range s.Tools {
		names = append(names, t.Name)
		risks[t.RiskLevel]++
		if t.RevokePath != "" {
			revocable++
		}
	}
	health := "healthy"
	if len(problems) > 0 {
		health = "error"
	} else if len(notes) > 0 {
		health = "degraded"
	}
	return object{
		"delegation": object{
			"configured":       v.Check() == nil,
			"secretConfigured": v.Key.Algorithm() == "HS256",
			"audience":         v.Audience,
			"issuer":           cmp.Or(v.Issuer, delegation.DefaultIssuer),
			"protectedPaths":   append([]string{}, protectedPaths...),
		},
		"export":   object{"enabled": true, "baseUrl": s.BaseURL, "audience": e.Audience},
		"tools":    object{"count": len(names), "names": names, "riskDistribution": risks, "revokeCovered": revocable},
		"warnings": notes,
		"errors":   problems,
		"health":   object{"status": health, "summary": fmt.Sprintf("tools: %d, warnings: %d, errors: %d", len(names), len(notes), len(problems))},
	}
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	(&delegation.Error{Status: status, Code: code, Message: message}).ServeHTTP(w, nil)
}
