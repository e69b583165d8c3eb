package sqlc

import (
	"context"
	"encoding/json"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/schemas"
	"github.com/helve/helve/peers/sqlc/pgxdb"
	"github.com/helve/helve/peers/sqlc/sqldb"
)

func database(t *testing.T) string {
	location := dbtest.Postgres(t)
	expect.Must(dbtest.Connect(t, location).ExecContext(t.Context(), string(expect.Must(os.ReadFile("schema.sql")))))
	return location
}

func TestQueriesThroughPgx(t *testing.T) {
	conn := expect.Must(pgx.Connect(t.Context(), database(t)))
	defer conn.Close(t.Context())
	reg := helvetest.Registry(t, Pilots{pgxdb.New(conn)}.HelveTools()...)
	checkQueries(t, reg, "pilots_", `"pay":123456789012345678.25,"licensed":"2020-02-29"`)
}

func TestQueriesThroughDatabaseSQL(t *testing.T) {
	reg := helvetest.Registry(t, Crew{sqldb.New(dbtest.Connect(t, database(t)))}.HelveTools()...)
	checkQueries(t, reg, "crew_", `"pay":"123456789012345678.25","licensed":"2020-02-29T00:00:00Z"`)
}

func TestAWriteToAMissingRowIsPutToNoOne(t *testing.T) {
	location := database(t)
	conn := expect.Must(pgx.Connect(t.Context(), location))
	defer conn.Close(t.Context())
	reg := helve.NewRegistry(helve.WithGate(helve.Confirm(func(ctx context.Context, req *helve.Request) (bool, error) {
		_, err := req.Preview(ctx)
		return false, err
	})))
	expect.OK(t, reg.Add(Pilots{pgxdb.New(conn)}.HelveTools()...))
	expect.OK(t, reg.Add(Crew{sqldb.New(dbtest.Connect(t, location))}.HelveTools()...))
	for _, name := range []string{"pilots_set_bio", "crew_set_bio"} {
		expect.Contains(t, helvetest.Fail(t, reg, name, `{"id":9,"bio":"Lost."}`, helve.CodeToolError), "does not exist")
	}
}

// checkQueries is given the columns whose Go types differ between the two drivers.
func checkQueries(t *testing.T, reg *helve.Registry, prefix, columns string) {
	call := func(name, arguments string) json.RawMessage { return schemas.Call(t, reg, prefix+name, arguments) }
	const nulls = `"bio":null,"rank":null,"hours":null,"pay":null,"licensed":null,"seen_at":null,"active":null,"badge":null`
	values := `"bio":"","rank":"captain","hours":0,` + columns + `,"active":false,"badge":"3f2b8c1e-6a4d-4e0b-9c57-1d2e3f4a5b6c"`

	expect.JSON(t, call("create_pilot", `{"name":"Ann",`+nulls+`}`), `{"id":1,"name":"Ann",`+nulls+`}`)
	expect.JSON(t, call("create_pilot", `{"name":"Bo"}`), `{"id":2,"name":"Bo",`+nulls+`}`)
	expect.JSON(t, call("create_pilot", `{"name":"Cy",`+values+`}`), `{"id":3,"name":"Cy",`+values+`,"seen_at":null}`)
	expect.Contains(t, string(call("get_pilot", `{"id":3}`)), "123456789012345678.25")
	expect.JSON(t, call("find_by_bio", `{"bio":null}`), `[1,2]`)
	expect.JSON(t, call("find_by_bio", `{"bio":""}`), `[3]`)
	expect.Contains(t, helvetest.Fail(t, reg, prefix+"create_pilot", `{"name":"Di","rank":"admiral","hours":3000000000}`, helve.CodeInvalidArguments), "/rank", "/hours")

	const edit = `{"id":1,"bio":"Flies."}`
	expect.JSON(t, expect.Text(helvetest.Preview(t, reg, prefix+"set_bio", edit).Changes), `[{"path":"/bio","before":null,"after":"Flies."}]`)
	undo := helvetest.Write(t, reg, prefix+"set_bio", edit)
	expect.JSON(t, call("find_by_bio", `{"bio":"Flies."}`), `[1]`)
	expect.OK(t, undo())
	expect.JSON(t, call("find_by_bio", `{}`), `[1,2]`)

	expect.JSON(t, call("delete_pilot", `{"id":2}`), `{"rowsAffected":1}`)
	expect.Lacks(t, string(call("list_pilots", `{}`)), "Bo")
}
