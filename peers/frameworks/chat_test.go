package frameworks

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/helve/helve/internal/testkit/expect"
)

// chatRequest is a request to Chat Completions, for a framework that brings no client of it.
type chatRequest struct {
	Tools    []any         `json:"tools"`
	Messages []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role    string     `json:"role"`
	Content string     `json:"content"`
	Calls   []chatCall `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
}

type chatCall struct {
	ID       string       `json:"id"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func (r *chatRequest) addTool(name, description string, schema any) {
	function := map[string]any{"name": name, "description": description, "parameters": schema}
	r.Tools = append(r.Tools, map[string]any{"type": "function", "function": function})
}

func (r *chatRequest) send(ctx context.Context, url string) (chatMessage, error) {
	request := expect.Must(http.NewRequestWithContext(ctx, http.MethodPost, url+"/chat/completions", strings.NewReader(expect.Text(r))))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return chatMessage{}, err
	}
	defer response.Body.Close()
	body := expect.Must(io.ReadAll(response.Body))
	var completion struct {
		Choices []struct{ Message chatMessage }
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return chatMessage{}, fmt.Errorf("the model answered %s", body)
	}
	return completion.Choices[0].Message, nil
}
