# "sqlc generate" writes the two folders. No file in them is edited.
version: "2"
sql:
  - engine: postgresql
    schema: schema.sql
    queries: query.sql
    gen: {go: {package: pgxdb, out: pgxdb, sql_package: pgx/v5, emit_json_tags: true}}
  - engine: postgresql
    schema: schema.sql
    queries: query.sql
    gen: {go: {package: sqldb, out: sqldb, emit_json_tags: true, emit_interface: true}}
