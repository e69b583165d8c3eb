package gateway_test

import (
	"fmt"
	"testing"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func (a answer) String() string { return fmt.Sprint(a.status, " ", a.text) }

func TestADecisionWithAWrongBodyOrVersionDoesNothing(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	user := s.token("u1", gateway.RoleUser)
	asked := s.do(user, "POST /v1/tools/write/call", `{"n":1}`)
	id := asked.at("operation", "id")
	post := "POST /v1/operations/" + id
	for _, c := range [][4]string{
		{"/approve", `{"arguments":{"n":2}}`, "400 ", "/revise"},
		{"/approve", `{"arguments":null}`, "400 ", "/revise"},
		{"/approve", `{"edition":1}`, "400 ", "edition"},
		{"/approve", `{"version":"1"}`, "400 ", "version cannot be this string"},
		{"/approve", `{}{}`, "400 ", "not JSON"},
		{"/approve", `{"version":0}`, "409 ", "has changed"},
		{"/deny", `{"version":99}`, "409 ", "has changed"},
		{"/cancel", `{"version":99}`, "409 ", "has changed"},
		{"/revise", `{"version":99,"arguments":{"n":2}}`, "409 ", "has changed"},
		{"/revise", `{"n":2}`, "400 ", "unknown field"},
		{"/revise", `{"arguments":null}`, "400 ", "no object"},
		{"/revise", `{"arguments":{"n":"x"}}`, "400 ", `"problems":[{"path":"/n"`},
		{"/undo-conversation", `{"operations":[]}`, "400 ", "/v1/undos"},
	} {
		expect.Contains(t, s.do(user, post+c[0], c[1]).String(), c[2], c[3])
		expect.Equal(t, s.state(id), govern.Pending)
	}

	revised := s.do(user, post+"/revise", `{"arguments":{"n":9007199254740993},"version":`+asked.at("operation", "version")+`}`)
	expect.Equal(t, []string{revised.at("state"), revised.at("arguments", "n")}, []string{"pending", "9007199254740993"})
	expect.Equal(t, s.do(user, "GET /v1/operations/"+id, "").at("supersededBy"), revised.at("id"))
	s.do(user, "POST /v1/operations/"+revised.at("id")+"/approve", `{"reason":"Fine","version":`+revised.at("version")+`}`)
	expect.Equal(t, s.state(revised.at("id")), govern.Succeeded)
}

func TestAnUndoJobNeedsTheRightToEachOperation(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	u1, u2, lead := s.token("u1", gateway.RoleUser), s.token("u2", gateway.RoleUser), s.token("lead", gateway.RoleApprover)
	limited := expect.Must(s.CreateToken(t.Context(), gateway.Token{User: "lead", Role: gateway.RoleApprover, Selector: "name=write"}))
	write := func(token, tool string) string {
		id := s.do(token, "POST /v1/tools/"+tool+"/call", "").at("operation", "id")
		s.do(token, "POST /v1/operations/"+id+"/approve", "")
		s.do(lead, "POST /v1/operations/"+id+"/approve", "")
		expect.Equal(t, s.state(id), govern.Succeeded)
		return id
	}
	older, newer := write(u2, "wipe"), write(u1, "write")
	both := fmt.Sprintf(`{"operations":[%q,%q]}`, newer, older)
	for _, token := range []string{u1, u2, limited} {
		expect.Equal(t, s.do(token, "POST /v1/undos", both).status, 403)
	}
	expect.Equal(t, s.do(lead, "POST /v1/undos", `{"operations":[]}`).status, 400)
	expect.Equal(t, s.do(lead, "POST /v1/undos", `{"operations":["op_none","`+newer+`"]}`).status, 404)
	expect.Equal(t, []govern.State{s.state(newer), s.state(older)}, []govern.State{govern.Succeeded, govern.Succeeded})

	started := s.do(lead, "POST /v1/undos", both)
	expect.Equal(t, []any{started.status, started.at("steps", "1", "operation")}, []any{202, older})
	expect.Equal(t, []govern.State{s.state(newer), s.state(older)}, []govern.State{govern.Undone, govern.Undone})
	report := "GET " + started.header.Get("Location")
	expect.Equal(t, s.do(lead, report, "").at("steps", "1", "outcome"), "undone")
	for _, token := range []string{u1, u2, limited} {
		expect.Equal(t, s.do(token, report, "").status, 404)
	}

	pending := s.do(u1, "POST /v1/tools/wipe/call", "").at("operation", "id")
	expect.Equal(t, s.do(limited, "POST /v1/operations/"+pending+"/revise", `{"arguments":{"n":1}}`).status, 403)
}

func TestAConversationsUndoIsPlannedAndReported(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	user := s.token("u1", gateway.RoleUser)
	id := s.do(user, "POST /v1/tools/write/call", "", "Helve-Conversation", "c1").at("operation", "id")
	path := "/v1/operations/" + id
	expect.Contains(t, s.do(user, "GET "+path+"/undo-conversation", "").String(), `200 {"steps":[]}`)
	expect.Equal(t, s.do(s.token("u2", gateway.RoleUser), "GET "+path+"/undo-conversation", "").status, 403)
	s.do(user, "POST "+path+"/approve", "")
	expect.Equal(t, s.state(id), govern.Succeeded)
	expect.Equal(t, s.do(user, "GET "+path+"/undo-conversation", "").at("steps", "0", "outcome"), "waiting")
	expect.Equal(t, s.state(id), govern.Succeeded)
	done := s.do(user, "POST "+path+"/undo-conversation", "")
	expect.Equal(t, []string{done.at("operations", "0", "state"), done.at("steps", "0", "outcome")}, []string{"undone", "undone"})
}

func TestEveryBatchOfAConversationsUndoIsReported(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	user := s.token("u1", gateway.RoleUser)
	var id string
	for n := range 1001 {
		id = s.do(user, "POST /v1/tools/write/call", fmt.Sprintf(`{"n":%d}`, n), "Helve-Conversation", "c1").at("operation", "id")
		s.do(user, "POST /v1/operations/"+id+"/approve", "")
		expect.Equal(t, s.state(id), govern.Succeeded)
	}
	path := "/v1/operations/" + id + "/undo-conversation"
	expect.Equal(t, s.do(user, "GET "+path, "").at("steps", "1000", "outcome"), "waiting")
	expect.Equal(t, s.do(user, "POST "+path, "").at("steps", "1000", "outcome"), "undone")
}
