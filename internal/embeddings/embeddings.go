// Package embeddings is a client of OpenAI's embeddings API, which many other servers offer too.
package embeddings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/helve/helve/internal/secret"
)

// maxAnswerBytes has room for a batch of the longest vectors in use, written with indentation.
const maxAnswerBytes = 16 << 20

// Client asks one endpoint for the vectors of one model.
type Client struct {
	// URL is the endpoint, or the base URL under which it is /embeddings.
	URL   string
	Model string
	// Dimensions, unless zero, asks for shorter vectors, which only some models can give.
	Dimensions int
	// APIKey is sent as a bearer token.
	APIKey  string
	Headers map[string]string
}

// Check reports a setting with which no request could be sent.
func (c Client) Check() error {
	_, err := c.request(context.Background(), nil)
	return err
}

// Embed returns a vector for each text. Its errors have no secret, and never the body of a
// refusal, in which servers repeat the key or a part of it.
func (c Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	req, err := c.request(ctx, texts)
	if err != nil {
		return nil, err
	}
	vectors, err := send(req, len(texts))
	if err != nil {
		return nil, fmt.Errorf("%s: %s", req.URL.Host, c.scrubber()(err.Error()))
	}
	return vectors, nil
}

func (c Client) request(ctx context.Context, texts []string) (*http.Request, error) {
	body, _ := json.Marshal(struct { // strings and numbers always marshal
		Model      string   `json:"model"`
		Input      []string `json:"input"`
		Dimensions int      `json:"dimensions,omitempty"`
	}{c.Model, texts, c.Dimensions})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, bytes.NewReader(body))
	if err != nil || req.URL.Host == "" {
		return nil, errors.New("the url is not valid")
	}
	if !strings.HasSuffix(strings.TrimSuffix(req.URL.Path, "/"), "/embeddings") {
		req.URL = req.URL.JoinPath("embeddings")
		req.URL.Path = "/" + strings.TrimPrefix(req.URL.Path, "/")
	}
	req.Header.Set("Content-Type", "application/json")
	if !httpguts.ValidHeaderFieldValue(c.APIKey) {
		return nil, errors.New("the api_key has a line break or another control character")
	}
	if c.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	for name, value := range c.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("the header %q has a character that HTTP does not allow", name)
		}
		req.Header.Set(name, value)
	}
	return req, nil
}

func (c Client) scrubber() secret.Scrubber {
	secrets := secret.InCredential(c.APIKey)
	for _, value := range c.Headers {
		secrets = append(secrets, secret.InCredential(value)...)
	}
	return secret.NewScrubber(secrets...)
}

func send(req *http.Request, count int) ([][]float32, error) {
	// A redirect could take the headers to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(req)
	if outer, ok := errors.AsType[*url.Error](err); ok {
		return nil, outer.Err // the outer one has the whole URL
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	answer, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswerBytes))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return nil, fmt.Errorf("its answer is over %d bytes", maxAnswerBytes)
	}
	if err != nil {
		return nil, err
	}
	return readVectors(answer, count)
}

// readVectors puts the vectors of an answer in the order of their texts.
func readVectors(answer []byte, count int) ([][]float32, error) {
	var list struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	if json.Unmarshal(answer, &list) != nil {
		return nil, errors.New("its answer is not a list of embeddings")
	}
	if len(list.Data) != count {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(list.Data), count)
	}
	isNumbered := false // some servers leave the index out, and keep the order
	for _, item := range list.Data {
		isNumbered = isNumbered || item.Index != 0
	}
	vectors := make([][]float32, count)
	for place, item := range list.Data {
		if isNumbered {
			place = item.Index
		}
		if place < 0 || place >= count || vectors[place] != nil || len(item.Embedding) == 0 {
			return nil, errors.New("its answer does not have one vector for each text")
		}
		vectors[place] = item.Embedding
	}
	return vectors, nil
}
