//go:build linux

package containers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

type composeFile struct {
	Services map[string]service
	Secrets  map[string]struct{ File string }
}

type service struct {
	WorkingDir                string `json:"working_dir"`
	Command, Volumes, Secrets []string
	Environment               map[string]string
	Healthcheck               struct{ Test []string }
}

func TestTheImage(t *testing.T) {
	image := buildImage(t)
	checkImage(t, image)
	t.Run("serves by itself", func(t *testing.T) { testAlone(t, image) })
	t.Run("serves as two replicas", func(t *testing.T) { testReplicas(t, image) })
}

func testAlone(t *testing.T, image string) {
	c := newContainer(image, instruction(t, "WORKDIR "))
	c.write(t, c.workingDir+"/helve.yaml", "sources: []")
	c.start(t, words(t, instruction(t, "CMD ")))
	_, check, _ := strings.Cut(instruction(t, "HEALTHCHECK "), " CMD ")
	c.awaitHealth(t, words(t, check), true)
}

func testReplicas(t *testing.T, image string) {
	database := dbtest.NewProxy(t, dbtest.Postgres(t), 0)
	received := make(chan string, 10)
	api := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		received <- r.Method + " " + r.Header.Get("Authorization")
	}))
	defer api.Close()
	d := deployment{image: image, database: expect.Must(url.Parse(database.URL)), shell: map[string]string{"API_URL": api.URL}}
	tree := expect.Must(document.Parse([]byte(read("deploy/compose.yaml"))))
	expect.OK(t, json.Unmarshal([]byte(tree.String()), &d.composeFile))

	// They start together, on an empty database.
	first, firstCheck := d.up(t, "helve-1")
	second, secondCheck := d.up(t, "helve-2")
	first.awaitHealth(t, firstCheck, true)
	second.awaitHealth(t, secondCheck, true)

	token := func(role string) string {
		out := expect.Must(first.command("/helve", "token", "create", "--user", "ann", "--role", role).Output())
		return strings.TrimSpace(string(out))
	}
	answer := post(t, first, "/v1/tools/delete_notes/call", token("agent"))
	expect.Contains(t, answer, `"state":"pending"`, "http://127.0.0.1:8484/operations/")
	id := regexp.MustCompile(`op_\w+`).FindString(answer)
	post(t, second, "/v1/operations/"+id+"/approve", token("admin"))
	eventually(t, func() bool { return len(received) > 0 })
	expect.Equal(t, <-received, "DELETE Bearer the-token-of-the-service")

	database.SetDown(true)
	second.awaitHealth(t, secondCheck, false)
	database.SetDown(false)
	second.awaitHealth(t, secondCheck, true)
}

// deployment does for the replicas what Compose would.
type deployment struct {
	composeFile
	image    string
	database *url.URL
	// shell has the variables with which Compose is run.
	shell map[string]string
}

// up starts a replica, and returns it with its health check.
func (d deployment) up(t *testing.T, name string) (_ *container, check []string) {
	s := d.Services[name]
	c := newContainer(t.TempDir(), s.WorkingDir)
	expect.OK(t, os.Symlink(d.image+"/helve", c.root+"/helve"))
	for key, value := range s.Environment {
		c.environment = append(c.environment, key+"="+os.Expand(value, d.variable))
	}

	password, _ := d.database.User.Password()
	secrets := map[string]string{
		"secrets/database_password": cmp.Or(password, "unchecked"),
		"secrets/key":               strings.Repeat("0123456789abcdef", 4),
		"secrets/api_token":         "the-token-of-the-service",
	}
	for _, secret := range s.Secrets {
		c.write(t, "/run/secrets/"+secret, secrets[d.Secrets[secret].File]+"\n")
	}

	mount := strings.Split(s.Volumes[0], ":")
	config := d.withLocalDatabase(t, read(path.Join("deploy", mount[0], "helve.yaml")))
	c.write(t, mount[1]+"/helve.yaml", strings.ReplaceAll(config, "/run/secrets/", c.root+"/run/secrets/"))
	c.write(t, mount[1]+"/api.yaml", "openapi: 3.0.0\npaths: {/notes: {delete: {}}}")

	c.start(t, s.Command)
	expect.Equal(t, s.Healthcheck.Test[0], "CMD") // the image has no shell
	return c, s.Healthcheck.Test[1:]
}

// variable fills in NAME:-default or NAME:?message.
func (d deployment) variable(expression string) string {
	name, _, _ := strings.Cut(expression, ":")
	_, fallback, _ := strings.Cut(expression, ":-")
	return cmp.Or(d.shell[name], fallback)
}

// withLocalDatabase checks that a configuration names the compose file's database, and puts the test's in its place.
func (d deployment) withLocalDatabase(t *testing.T, config string) string {
	settings := d.Services["postgres"].Environment
	password := "${file:" + settings["POSTGRES_PASSWORD_FILE"] + "}"
	composed := fmt.Sprintf("postgres://%s:%s@postgres/%s", settings["POSTGRES_USER"], password, settings["POSTGRES_DB"])
	if !strings.Contains(config, composed+"\n") {
		t.Fatalf("the configuration's database is not %s", composed)
	}
	local := fmt.Sprintf("postgres://%s:%s@%s%s", d.database.User.Username(), password, d.database.Host, d.database.RequestURI())
	return strings.Replace(config, composed, local, 1)
}

func post(t *testing.T, c *container, route, token string) string {
	request := expect.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+c.address+route, nil))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	expect.OK(t, err)
	defer response.Body.Close()
	return string(expect.Must(io.ReadAll(response.Body)))
}
