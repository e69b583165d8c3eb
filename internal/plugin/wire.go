package plugin

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK refuses a whole message over one part that it cannot decode, and rounds large
// numbers. So a server's results pass through this file before the SDK reads them. What we
// want back from the SDK untouched goes in the result's _meta, under these keys.
const (
	// verbatimKey has the text of a call's result, which readResult decodes part by part.
	verbatimKey = "helve/verbatim"
	// leftOutKey has a line for each thing that was taken out of a list of tools.
	leftOutKey = "helve/leftOut"
)

// members is a JSON object whose values have not been decoded.
type members map[string]json.RawMessage

// membersOf returns nil for anything but an object.
func membersOf(text []byte) (m members) {
	if json.Unmarshal(text, &m) != nil {
		return nil
	}
	return m
}

func marshal(v any) json.RawMessage {
	text, _ := json.Marshal(v) // all that is given to it came from JSON
	return text
}

// forSDK returns a message as the SDK is to read it, on one line. Most are returned as they are.
func forSDK(message []byte) []byte {
	envelope := membersOf(message)
	result := membersOf(envelope["result"])
	switch {
	case string(result["resultType"]) == `"input_required"`:
		// The call is not over. The SDK repeats it, or says that it cannot give what is asked.
		delete(result, "content")
		envelope["result"] = marshal(result)
	case result["content"] != nil, result["structuredContent"] != nil, result["isError"] != nil:
		envelope["result"] = marshal(map[string]mcp.Meta{"_meta": {verbatimKey: string(envelope["result"])}})
	case result["tools"] != nil:
		envelope["result"] = usableList(result)
	default:
		return message
	}
	return append(marshal(envelope), '\n')
}

// usableList returns a page of tools without those that cannot be called, and without what
// is mistyped in the others. It has no ttlMs, so that the SDK never answers from its cache:
// listing the tools is also how a server's health is checked.
func usableList(page members) json.RawMessage {
	var listed []json.RawMessage
	if json.Unmarshal(page["tools"], &listed) != nil {
		return marshal(page)
	}
	var tools []members
	var leftOut []string
	for _, text := range listed {
		tool := membersOf(text)
		var name string
		if json.Unmarshal(tool["name"], &name) != nil || name == "" {
			leftOut = append(leftOut, "skipped a tool that has no name")
			continue
		}
		if reason := whyUncallable(tool); reason != "" {
			leftOut = append(leftOut, fmt.Sprintf("skipped %s, %s", name, reason))
			continue
		}
		for _, key := range dropMistyped[mcp.Tool](tool) {
			leftOut = append(leftOut, fmt.Sprintf("the %s of %s has the wrong type, and is ignored", key, name))
		}
		tools = append(tools, tool)
	}
	return marshal(members{"tools": marshal(tools), "nextCursor": page["nextCursor"], "_meta": marshal(mcp.Meta{leftOutKey: strings.Join(leftOut, "\n")})})
}

func whyUncallable(tool members) string {
	if string(membersOf(tool["execution"])["taskSupport"]) == `"required"` {
		return "which runs only as a task"
	}
	var visibility []string
	_ = json.Unmarshal(membersOf(membersOf(tool["_meta"])["ui"])["visibility"], &visibility) // it stays nil
	if visibility != nil && !slices.Contains(visibility, "model") {
		return "which is only for an app's own interface"
	}
	return ""
}

// dropMistyped removes the members with which an object would not decode as a T, and returns
// their paths. Of the annotations it removes only those that are wrong.
func dropMistyped[T any](object members) (dropped []string) {
	fits := func(key string, value json.RawMessage) bool {
		return json.Unmarshal(marshal(members{key: value}), new(T)) == nil
	}
	if annotations := membersOf(object["annotations"]); annotations != nil {
		for _, key := range slices.Sorted(maps.Keys(annotations)) {
			if !fits("annotations", marshal(members{key: annotations[key]})) {
				delete(annotations, key)
				dropped = append(dropped, "annotations."+key)
			}
		}
		object["annotations"] = marshal(annotations)
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !fits(key, object[key]) {
			delete(object, key)
			dropped = append(dropped, key)
		}
	}
	return dropped
}

// bodyForSDK returns the body of an HTTP response with each message passed through forSDK.
func bodyForSDK(body io.Reader, contentType string) io.Reader {
	switch mediaType, _, _ := mime.ParseMediaType(contentType); mediaType {
	case "application/json":
		return &pieces{next: func() ([]byte, error) {
			message, err := io.ReadAll(body)
			if err == nil {
				err = io.EOF
			}
			return forSDK(message), err
		}}
	case "text/event-stream":
		lines := bufio.NewReader(body)
		return &pieces{next: func() ([]byte, error) { return nextEvent(lines) }}
	}
	return body
}

// nextEvent reads one server-sent event, and returns it with its data passed through forSDK.
func nextEvent(lines *bufio.Reader) (event []byte, err error) {
	var data []byte
	for err == nil && len(event)+len(data) <= maxMessage {
		var line []byte
		line, err = lines.ReadBytes('\n')
		line = bytes.TrimRight(line, "\r\n")
		if len(line) == 0 {
			break
		}
		if value, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(append(data, bytes.TrimPrefix(value, []byte(" "))...), '\n')
		} else {
			event = append(append(event, line...), '\n')
		}
	}
	if len(event)+len(data) > maxMessage {
		return nil, errTooLarge
	}
	for line := range bytes.Lines(forSDK(data)) {
		event = append(append(event, "data: "...), line...)
	}
	if err == nil {
		event = append(event, '\n')
	}
	return event, err
}

// pieces reads what a function returns, until that returns an error.
type pieces struct {
	next   func() ([]byte, error)
	unread []byte
	err    error
}

func (p *pieces) Read(buffer []byte) (int, error) {
	for len(p.unread) == 0 {
		if p.err != nil {
			return 0, p.err
		}
		p.unread, p.err = p.next()
	}
	n := copy(buffer, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
