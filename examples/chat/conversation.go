package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"

	"github.com/openai/openai-go/v3"
)

// conversation is what must outlive the process. Each has a file.
type conversation struct {
	ID       string                                   `json:"id"`
	Messages []openai.ChatCompletionMessageParamUnion `json:"messages"`
	// Waiting has the operations whose outcome the model has yet to hear.
	Waiting []string `json:"waiting"`
}

func (c *conversation) file() string { return "chat-" + url.QueryEscape(c.ID) + ".json" }

// load reads a conversation, or starts one.
func load(id string) (*conversation, error) {
	c := &conversation{ID: id}
	data, err := os.ReadFile(c.file())
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err != nil {
		return nil, err
	}
	return c, json.Unmarshal(data, c)
}

// save replaces the file in one step, so that a crash leaves no half of one.
func (c *conversation) save() error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err := os.WriteFile(c.file()+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(c.file()+".new", c.file())
}
