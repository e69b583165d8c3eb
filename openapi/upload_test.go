package openapi_test

import (
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

func uploader(t *testing.T, content string) *helve.Registry {
	return recorded(t, "openapi: 3.1.0\npaths: {/p: {post: {operationId: op, requestBody: {content: {"+content+"}}}}}")
}

func TestAModelCanNameAFileAndItsType(t *testing.T) {
	const (
		file = "{type: string, format: binary}"
		one  = "multipart/form-data: {schema: {properties: {f: " + file + "}}"
	)
	for _, c := range [][3]string{
		{one + "}", `"f":"data:text/csv;name=a%2Cb.csv,1,50%25"`, `| name="f"; filename="a,b.csv" text/csv 1,50%25 |--`},
		{one + "}", `"f":"data:image/png;filename=é\"x.png;base64,cG5n"`, `| name="f"; filename="é\"x.png" image/png png |--`},
		{one + "}", `"f":"data:text/plain,just text"`, `| name="f"; filename="f" application/octet-stream data:text/plain,just text |--`},
		{one + ", encoding: {f: {contentType: image/png}}}", `"f":"data:text/csv;name=a,x"`, `| name="f"; filename="a" image/png x |--`},
		{one + ", encoding: {f: {contentType: application/octet-stream}}}", `"f":"data:text/csv;name=a,x"`, `| name="f"; filename="a" text/csv x |--`},
		{"multipart/form-data: {schema: {properties: {f: {anyOf: [" + file + ", {type: 'null'}]}}}}", `"f":"data:text/csv;name=a,x"`,
			`| name="f"; filename="a" text/csv x |--`},
		{"multipart/form-data: {schema: {type: array, items: " + file + "}}", `"body":["data:text/csv;name=a,x","y"]`,
			`| name="file"; filename="a" text/csv x | name="file"; filename="file" application/octet-stream y |--`},
		{"multipart/form-data: {schema: {type: array, items: {properties: {n: {type: integer}, f: " + file + "}}}}", `"body":[{"n":1,"f":"data:text/csv;name=a,x"},{"n":2}]`,
			`| name="n" 1 | name="f"; filename="a" text/csv x | name="n" 2 |--`},
	} {
		tools := uploader(t, c[0])
		expect.Equal(t, helvetest.Call[string](t, tools, "op", "{"+c[1]+"}"), "/p multipart/form-data "+c[2])
		expect.Contains(t, string(tools.Definitions(t.Context())[0].InputSchema), ";name=")
	}
	raw := uploader(t, "application/octet-stream: {}")
	expect.Equal(t, helvetest.Call[string](t, raw, "op", `{"body":"data:text/csv;name=a.csv,x"}`), "/p text/csv x")

	tools := uploader(t, one+"}")
	for _, head := range []string{"text/csv;name=../a", "text/csv;name=a%5Cb", "text/csv;name=a%0D%0AB: c", "text/csv;name=", "csv;name=a"} {
		expect.Contains(t, helvetest.Fail(t, tools, "op", `{"f":"data:`+head+`,x"}`, helve.CodeInvalidArguments), "file's")
	}
}
