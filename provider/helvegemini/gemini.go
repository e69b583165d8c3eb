// Package helvegemini offers a toolset to Gemini's GenerateContent API, through
// the official genai SDK. Package provider has the options.
//
// The SDK reads every number as a float64. So a call with an integer of 2^53 or
// more does not run, and the model is told to send it as a string.
package helvegemini

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"google.golang.org/genai"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/modelapi/offer"
	"github.com/helve/helve/provider"
)

// Functions is a toolset as offered to Gemini, which has no deferred loading.
type Functions struct {
	// Tools go into each request's configuration.
	Tools []*genai.Tool
	// ToolConfig goes there too. It is nil unless strict mode was asked for, which
	// Gemini has for a whole request, as the mode VALIDATED.
	ToolConfig *genai.ToolConfig

	offer     *offer.Offer
	malformed atomic.Int32 // responses in a row
}

// Offer offers the caller's tools to Gemini, which takes 512.
func Offer(ctx context.Context, tools helve.Toolset, options ...provider.Option) (*Functions, error) {
	o, err := offer.New(ctx, tools, offer.API{Dialect: dialect.Gemini, MaxTools: 512}, options)
	if err != nil {
		return nil, err
	}
	var declarations []*genai.FunctionDeclaration
	for _, tool := range o.Tools {
		declaration := &genai.FunctionDeclaration{Name: tool.Name, Description: tool.Description}
		if !tool.Schema.IsEmpty() {
			declaration.ParametersJsonSchema = tool.Schema.JSON()
		}
		declarations = append(declarations, declaration)
	}
	f := &Functions{offer: o}
	if declarations != nil {
		f.Tools = []*genai.Tool{{FunctionDeclarations: declarations}}
		if o.Strict {
			f.ToolConfig = &genai.ToolConfig{FunctionCallingConfig: &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeValidated}}
		}
	}
	return f, nil
}

// Answer runs the calls in a response's first candidate.
//
// If Gemini could not read its own call, nothing runs, and the turn asks the model
// to make the call again. The third such response in a row ends the turn, with
// [provider.StopMalformed]. The offer keeps that count; see [Functions.After].
func (f *Functions) Answer(ctx context.Context, response *genai.GenerateContentResponse) (turn provider.Turn[*genai.Content]) {
	turn.Stop, turn.StopDetail = stop(response)
	if turn.Stop == provider.StopMalformed {
		return f.askAgain(turn)
	}
	f.malformed.Store(0)
	if response == nil || len(response.Candidates) == 0 {
		return turn
	}
	content := response.Candidates[0].Content
	reason := response.Candidates[0].FinishReason
	if content == nil || len(content.Parts) == 0 {
		return turn
	}
	var calls []offer.Call
	for i, part := range content.Parts {
		if !part.Thought {
			turn.Text += part.Text
		}
		made := part.FunctionCall
		if made == nil {
			continue
		}
		call := offer.Call{Call: helve.Call{ID: made.ID, Name: made.Name}}
		var err error
		if made.Args != nil {
			call.Arguments, err = json.Marshal(made.Args)
		}
		followed := slices.ContainsFunc(content.Parts[i+1:], func(p *genai.Part) bool { return p.FunctionCall != nil || p.Text != "" })
		switch {
		case err != nil, made.PartialArgs != nil, made.WillContinue != nil && *made.WillContinue:
			call.Cut = "its arguments came in parts"
		case reason != genai.FinishReasonStop && (reason != genai.FinishReasonMaxTokens || !followed):
			call.Cut = cmp.Or(string(reason), "no reason given")
		}
		calls = append(calls, call)
	}
	// The model's own content goes back unchanged, because the API needs its thought signatures.
	turn.Messages = []*genai.Content{content}
	turn.Results = f.offer.Answer(ctx, response.ResponseID, calls)
	if calls != nil {
		answers := &genai.Content{Role: genai.RoleUser}
		media := offer.GeminiMedia()
		for i, result := range turn.Results {
			answers.Parts = append(answers.Parts, &genai.Part{FunctionResponse: reply(calls[i].Name, result, media)})
		}
		turn.Messages = append(turn.Messages, answers)
	}
	return turn
}

// AnswerStream reads a stream to its end and answers the response. It passes
// each chunk to watch, which may be nil. On an error no call has run.
func (f *Functions) AnswerStream(ctx context.Context, stream iter.Seq2[*genai.GenerateContentResponse, error], watch func(*genai.GenerateContentResponse)) (turn provider.Turn[*genai.Content], _ error) {
	candidate := &genai.Candidate{Content: &genai.Content{Role: genai.RoleModel}}
	whole := &genai.GenerateContentResponse{Candidates: []*genai.Candidate{candidate}}
	for chunk, err := range stream {
		if err != nil {
			return turn, err
		}
		if watch != nil {
			watch(chunk)
		}
		whole.ResponseID = cmp.Or(whole.ResponseID, chunk.ResponseID)
		whole.PromptFeedback = cmp.Or(whole.PromptFeedback, chunk.PromptFeedback)
		for _, c := range chunk.Candidates {
			if c.Index == 0 {
				candidate.FinishReason = cmp.Or(c.FinishReason, candidate.FinishReason)
				if c.Content != nil {
					candidate.Content.Parts = append(candidate.Content.Parts, c.Content.Parts...)
				}
			}
		}
	}
	if candidate.FinishReason == "" && blockReason(whole) == "" {
		return turn, offer.ErrUnfinished
	}
	// A stream often ends on an empty text, which would go back as a part with nothing in it.
	candidate.Content.Parts = slices.DeleteFunc(candidate.Content.Parts, func(p *genai.Part) bool {
		data, _ := json.Marshal(p)
		return string(data) == "{}"
	})
	return f.Answer(ctx, whole), nil
}

func reply(name string, result helve.Result, media *offer.Media) *genai.FunctionResponse {
	parts, notices := media.Parts(result)
	r := &genai.FunctionResponse{ID: result.CallID, Name: name, Response: map[string]any{"output": offer.Text(result)}}
	switch {
	case result.Failure != nil && result.Failure.Code != helve.CodePending:
		r.Response = map[string]any{"error": result.Text()}
	case notices != "":
		r.Response["output"] = offer.Text(result) + "\n" + notices
	case result.JSON() != nil && travelsAsJSON(result.Text()):
		r.Response["output"] = result.JSON()
	}
	for _, c := range parts {
		if c.Data != nil {
			r.Parts = append(r.Parts, genai.NewFunctionResponsePartFromBytes(c.Data, c.MIMEType))
		}
	}
	return r
}

// travelsAsJSON reports whether a result can be sent as JSON rather than as a string. It
// cannot if the SDK would round one of its numbers, or if it has a "$ref" key, which the
// API takes for a reference to media.
func travelsAsJSON(text string) bool {
	value, err := jsontree.Parse(text)
	safe := err == nil
	value.Walk(func(v *jsontree.Value) {
		if v.Get("$ref") != nil || v.Is(jsontree.Number) && (len(v.Text) > 15 || strings.ContainsAny(v.Text, "eE")) {
			safe = false
		}
	})
	return safe
}
