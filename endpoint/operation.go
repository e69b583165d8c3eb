// Package endpoint makes a tool of one HTTP operation.
//
// An [Operation] describes a request. It comes from helvegen, which reads the
// comments on Go handlers, from package openapi or keelbase, or from your own hand.
// A [Service] says where requests go, and turns operations into tools:
//
//	tools, err := endpoint.Service{Handler: router}.Tools(api.HelveEndpoints()...)
//
// No argument can change the host, leave its place in the path or add a header.
package endpoint

import (
	"encoding/json"
	"net/http"

	"github.com/helve/helve"
)

// Operation describes one HTTP request as a tool.
type Operation struct {
	// Definition has the tool's name, description, metadata and flags. Its input
	// schema is made from Params and Body. An unrated GET, HEAD or QUERY is R1, and any
	// other unrated operation R3.
	Definition helve.Definition

	Method string
	// Path has a {name} for each path parameter, as in /customers/{id}. A value keeps
	// its slashes in {+name}, and in {name=projects/*}, whose form it must then have.
	Path string
	// BasePath goes before Path, unless the service's base URL has a path of its own.
	BasePath string
	// Server is the base URL to use if the service names none.
	Server string

	Params []Param
	Body   *Body
	// AskFor names required parameters or fields, such as "token", that the model must give
	// although they look like the service's credential.
	AskFor []string
	// Success says what a successful response looks like. Only [Service.Infer] reads it.
	// Without it, the definition's output schema stands in.
	Success *Success

	// Before is the read that shows what a write will change, as in
	// "GET /widgets/{args.id}". With "none", none is inferred.
	Before string
	// Watch has the dotted paths of further fields of that read. An approved call does
	// not run if one of them has moved.
	Watch []string

	// Undo is the request that takes a call back, as in "DELETE /followups/{result.id}".
	// {args.x} reads the arguments, {before.x} what Before returned, and {result.x} or
	// {x} the result. BasePath goes before this path too, and before that of Before.
	//
	// "restore" sends the same request with the old values. With "none", no undo is inferred.
	Undo string
}

// The words that Before and Undo take in place of a route.
const (
	wordNone    = "none"
	wordRestore = "restore"
)

// Success describes the successful responses of an operation.
type Success struct {
	// Statuses are the documented 2xx statuses.
	Statuses []int
	// Schema is a JSON Schema of the body. Only its type, and the names and types of its
	// properties, are read.
	Schema json.RawMessage
	// HasLocation says that a Location header is documented.
	HasLocation bool
}

// Risk returns the risk that the operation states, or else its method's.
func (op Operation) Risk() helve.Risk {
	hasUndo := op.Undo != "" && op.Undo != wordNone
	if op.Definition.Risk == helve.Unrated && !hasUndo && (op.Method == http.MethodGet || op.Method == http.MethodHead || op.Method == "QUERY") {
		return helve.R1
	}
	return op.Definition.Risk.Effective()
}

// Location is the part of a request that a value goes in.
type Location string

// The locations. The last two are only for an [Argument].
const (
	InPath   Location = "path"
	InQuery  Location = "query"
	InHeader Location = "header"
	InCookie Location = "cookie"
	InBody   Location = "body"       // a property of the body
	AsBody   Location = "whole body" // the body itself
)

// Param is a parameter. Its argument has the same name or, if that is taken, its
// location and name, as in query_id.
type Param struct {
	Name        string
	In          Location
	Description string
	// Required is always true of a path parameter.
	Required bool
	// Schema is a whole JSON Schema, with its own $defs. Without one the value is a string.
	Schema json.RawMessage
	Encoding
}

// Encoding says how a list or an object is written, in OpenAPI's terms. The zero
// value is the default: a=1&a=2 in a query, cookie or form, and 1,2 elsewhere.
type Encoding struct {
	// Style is simple, label, matrix, form, spaceDelimited, pipeDelimited,
	// tabDelimited or deepObject.
	Style string
	// Explode is true by default for the style form, and false for the others.
	Explode *bool
	// MediaType application/json sends the value as JSON text, whatever its style.
	// For a file in a multipart body, it is the type of that file.
	MediaType string
	// AllowReserved leaves a value's slashes as they are. In a query or form it also leaves
	// the other reserved characters, except those that would end the value.
	AllowReserved bool
}

// Body is a request's body. If it is an object that lists properties, they are the
// tool's arguments, with body_ before any name that a parameter has. Any other body
// is the argument "body".
type Body struct {
	// MediaType is application/json by default. Other JSON types, forms and multipart
	// forms are encoded as such. For any other type, the schema must be a string's.
	MediaType   string
	Description string
	// Required says that the body is always sent. Otherwise its required properties are
	// needed only when some of it is given.
	Required bool
	// Schema is a whole JSON Schema, with its own $defs. In it, an object that lists
	// properties takes no others unless it says so, and a string of format "binary"
	// is a file.
	Schema json.RawMessage
	// Encodings are for the fields of a form, by name.
	Encodings map[string]Encoding
}
