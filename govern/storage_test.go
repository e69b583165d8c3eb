package govern_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/store"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

// dump returns SQLite's files, or every row of PostgreSQL's tables with its bytes unescaped.
func dump(t *testing.T, database string) (text string) {
	if !store.IsPostgres(database) {
		return string(expect.Must(os.ReadFile(database))) + string(expect.Must(os.ReadFile(database+"-wal")))
	}
	db := dbtest.Connect(t, database)
	db.SetMaxOpenConns(1)
	expect.Must(db.Exec("SET bytea_output = escape"))
	all := func(query string) (values []string) {
		rows := expect.Must(db.Query(query))
		defer rows.Close()
		for rows.Next() {
			var value string
			expect.OK(t, rows.Scan(&value))
			values = append(values, value)
		}
		expect.OK(t, rows.Err())
		return values
	}
	for _, table := range all(`SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname IN (current_schema(), 'helve_jobs_' || left(md5(current_schema()), 8))`) {
		text += strings.Join(all("SELECT t::text FROM "+table+" t"), "\n")
	}
	return text
}

// closedAddress returns that of a server which hangs up on everyone.
func closedAddress(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func opens(t *testing.T, database string, options ...govern.Option) error {
	gov, err := govern.Open(t.Context(), database, options...)
	if err != nil {
		return err
	}
	return gov.Close()
}

func TestAKeyIsMadeOnceAndNoOtherWillDo(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		file, options := database+".key", []govern.Option(nil)
		if store.IsPostgres(database) {
			expect.Error(t, opens(t, database), "PostgreSQL needs a key")
			file = filepath.Join(t.TempDir(), "key")
			options = append(options, govern.WithKeyFile(file))
		}
		expect.OK(t, opens(t, database, options...))
		key := strings.TrimSpace(string(expect.Must(os.ReadFile(file))))
		if runtime.GOOS != "windows" {
			expect.Equal(t, expect.Must(os.Stat(file)).Mode().Perm(), 0o600)
		}
		expect.OK(t, opens(t, database, options...))
		expect.Error(t, opens(t, database, govern.WithKey(testKey)), "not the key")

		expect.OK(t, os.Remove(file))
		expect.Error(t, opens(t, database, options...), "restore that file")
		bare(t, database, govern.WithKey([]byte(key)))
		expect.Lacks(t, dump(t, database), key)
		expect.OK(t, os.WriteFile(file, []byte("\uFEFF"+key+"\r\n"), 0o600))
		expect.OK(t, opens(t, database, options...))
	})
}

func TestANewerFormatIsRefused(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		expect.OK(t, opens(t, database, govern.WithKey(testKey)))
		expect.Must(dbtest.Connect(t, database).Exec(`UPDATE helve_meta SET value = '999' WHERE name = 'format'`))
		expect.Error(t, opens(t, database, govern.WithKey(testKey)), "storage format 999", "use a newer Helve")
	})
}

func TestALocationThatIsNoDatabaseIsRefusedWithoutItsPassword(t *testing.T) {
	for _, location := range []string{"", ":memory:", "mysql://u:hunter2@localhost/db", "postgres://u:hunter2@localhost:port/db"} {
		err := opens(t, location, govern.WithKey(testKey))
		expect.Error(t, err, "URL")
		expect.Lacks(t, err.Error(), "hunter2")
	}
}

func TestSeveralProcessesCanOpenANewDatabaseAtOnce(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		key := filepath.Join(t.TempDir(), "key")
		var children []*process
		for range 5 {
			children = append(children, spawn(t, database, childKeyFile+"="+key))
		}
		for _, c := range children {
			receive(t, c.said)
		}
		for _, c := range children {
			c.input.Close()
		}
		for _, c := range children {
			if err := c.Wait(); err != nil {
				t.Errorf("%v: %s", err, c.errors.String())
			}
		}
		gov := expect.Must(govern.Open(t.Context(), database, govern.WithKeyFile(key)))
		defer gov.Close()
		expect.Equal(t, expect.Must(gov.Verify(t.Context())).Seq, 5)
	})
}
