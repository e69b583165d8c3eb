package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
)

// This file has the means by which the tour acts as an agent, a colleague and a person.

// call makes a call as any agent could, and returns the answer and its operation's id.
func (t tour) call(ctx context.Context, tool, arguments string) (body []byte, operation string, _ error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, t.url+"/v1/tools/"+tool+"/call", strings.NewReader(arguments))
	if err != nil {
		return nil, "", err
	}
	req.Header.Set("Authorization", "Bearer "+t.agentToken)
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if err == nil && response.StatusCode/100 != 2 {
		err = fmt.Errorf("%s: %s", tool, body)
	}
	return body, strings.TrimPrefix(response.Header.Get("Location"), "/v1/operations/"), err
}

// direct sends a request to the CRM's own API, past the gateway, and returns the answer.
func (t tour) direct(ctx context.Context, method, path, body string) (string, error) {
	response := httptest.NewRecorder()
	t.crm.ServeHTTP(response, httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body)))
	answer := strings.TrimSpace(response.Body.String())
	if response.Code != http.StatusOK {
		return "", fmt.Errorf("%s %s: %s", method, path, answer)
	}
	return answer, nil
}

// decision is a method of the governor such as Approve or Undo.
type decision func(ctx context.Context, id string, by helve.Principal) (govern.Operation, error)

// await waits until a person, or with -play the tour itself, has moved an operation on.
func (t tour) await(ctx context.Context, seen govern.Operation, decide decision) (govern.Operation, error) {
	if t.play {
		if op, err := decide(ctx, seen.ID, helve.Principal{ID: user}); err != nil {
			return op, err
		}
	}
	for {
		// An operation that was stopped is pending again, but for another reason.
		op, err := t.governor.Wait(ctx, seen.ID)
		if err != nil || op.State != seen.State || op.Reason != seen.Reason {
			return op, err
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// write makes a call that waits for a person, and returns its operation.
func (t tour) write(ctx context.Context, tool, arguments string) (govern.Operation, error) {
	_, id, err := t.call(ctx, tool, arguments)
	if err != nil {
		return govern.Operation{}, err
	}
	return t.governor.Operation(ctx, id)
}
