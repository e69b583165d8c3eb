package console

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/access"
)

type tokensPage struct {
	Tokens  []access.Token
	Request access.AgentTokenRequest
	MaxDays int
	// Secret and Snippet are those of a token that was just made.
	Secret, Snippet string
}

var usualRequest = access.AgentTokenRequest{Days: 30}

func (c *console) tokens(w http.ResponseWriter, r *http.Request) error {
	return c.showTokens(w, r, http.StatusOK, "", tokensPage{Request: usualRequest})
}

func (c *console) showTokens(w http.ResponseWriter, r *http.Request, status int, problem string, data tokensPage) error {
	caller := access.From(r.Context())
	tokens, err := c.Authenticator.TokensOf(r.Context(), caller, caller.ID)
	if err != nil {
		return err
	}
	data.Tokens = slices.DeleteFunc(tokens, func(t access.Token) bool { return t.Role != access.Agent })
	data.MaxDays = access.MaxAgentTokenDays
	c.render(w, r, status, page{Name: "tokens", Section: "tokens", Title: "Agent tokens", Problem: problem, Data: data})
	return nil
}

func (c *console) createToken(w http.ResponseWriter, r *http.Request) error {
	days, _ := strconv.Atoi(r.PostForm.Get("days")) // nonsense is out of range, and is refused as that
	request := access.AgentTokenRequest{Label: strings.TrimSpace(r.PostForm.Get("label")), Selector: strings.TrimSpace(r.PostForm.Get("select")), Days: days}
	secret, err := c.Authenticator.CreateAgentToken(r.Context(), access.From(r.Context()), request)
	if wrong, ok := errors.AsType[access.RequestError](err); ok {
		return c.showTokens(w, r, http.StatusBadRequest, sentence(wrong.Error()), tokensPage{Request: request})
	}
	if err != nil {
		return err
	}
	return c.showTokens(w, r, http.StatusOK, "", tokensPage{Request: usualRequest, Secret: secret, Snippet: c.snippet(secret)})
}

// snippet returns the configuration of an MCP client.
func (c *console) snippet(secret string) string {
	server := map[string]any{"type": "http", "url": c.URL + "/mcp", "headers": map[string]string{"Authorization": "Bearer " + secret}}
	text, _ := json.MarshalIndent(map[string]any{"mcpServers": map[string]any{"helve": server}}, "", "  ") // it is plain data
	return string(text)
}

// revokeToken revokes one of the caller's own tokens, or one of the user whom the form names.
func (c *console) revokeToken(w http.ResponseWriter, r *http.Request) error {
	caller := access.From(r.Context())
	user, back := caller.ID, "/tokens"
	if named := r.PostForm.Get("user"); named != "" {
		user, back = named, personPath(named)
	}
	err := c.Authenticator.RevokeAs(r.Context(), caller, user, r.PostForm.Get("token"))
	if errors.Is(err, access.ErrNoToken) {
		return refusal{http.StatusNotFound, sentence(err.Error())}
	}
	if err != nil {
		return err
	}
	c.redirect(w, back)
	return nil
}
