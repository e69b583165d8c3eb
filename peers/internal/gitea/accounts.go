//go:build linux

package gitea

import (
	"fmt"
	"net/http"
	"testing"
)

// Password is that of every account which AddPerson makes.
const Password = "a-password-for-tests"

// AddPerson makes an ordinary account, with one private repository named "diary".
func (s *Server) AddPerson(tb testing.TB, name string) {
	tb.Helper()
	s.Do(tb, http.MethodPost, "/admin/users", fmt.Sprintf(`{"username":%q,"email":"%[1]s@example.com","password":%q,"must_change_password":false}`, name, Password))
	s.Do(tb, http.MethodPost, "/admin/users/"+name+"/repos", `{"name":"diary","private":true}`)
}

// AddClient registers an OAuth client.
func (s *Server) AddClient(tb testing.TB, redirectURI string) (id, secret string) {
	tb.Helper()
	client := s.Do(tb, http.MethodPost, "/user/applications/oauth2", fmt.Sprintf(`{"name":"Helve connections","confidential_client":true,"redirect_uris":[%q]}`, redirectURI))
	return client.Get("client_id").Str(), client.Get("client_secret").Str()
}

// AddTeam makes a team, and its organization if that is new. At sign-in its members have the
// groups "ORGANIZATION" and "ORGANIZATION:TEAM".
func (s *Server) AddTeam(tb testing.TB, organization, name string, members ...string) {
	tb.Helper()
	if s.Status(tb, "/orgs/"+organization) == http.StatusNotFound {
		s.Do(tb, http.MethodPost, "/orgs", fmt.Sprintf(`{"username":%q}`, organization))
	}
	team := s.Do(tb, http.MethodPost, "/orgs/"+organization+"/teams", fmt.Sprintf(`{"name":%q,"permission":"read","units":["repo.code"]}`, name))
	for _, member := range members {
		s.Do(tb, http.MethodPut, "/teams/"+team.Get("id").Text+"/members/"+member, "")
	}
}
