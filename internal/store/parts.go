package store

import (
	"context"
	"database/sql"
)

// Part is something large or short-lived that belongs to an operation.
type Part struct {
	Seq             int64
	Operation, Name string
	Sealed          Sealed
}

// Binding returns what is authenticated along with the part.
func (p Part) Binding() []string { return []string{"part", p.Operation, p.Name} }

const partColumns = "seq, operation, name, generation, sealed"

func scanPart(rows *sql.Rows) (p Part, err error) {
	err = rows.Scan(&p.Seq, &p.Operation, &p.Name, &p.Sealed.Generation, &p.Sealed.Data)
	return p, err
}

// PartsWithPrefix returns the parts of an operation whose names begin so.
func (db *DB) PartsWithPrefix(ctx context.Context, operation, prefix string) ([]Part, error) {
	return query(ctx, db, scanPart, "SELECT "+partColumns+" FROM helve_parts WHERE operation = $1 AND name LIKE $2", operation, prefix+"%")
}

// PutPart adds or replaces a part. The same change must insert or update its operation,
// so that no part outlives one that is being deleted.
func (c *Change) PutPart(p Part) {
	c.size += len(p.Sealed.Data)
	c.exec(`INSERT INTO helve_parts (operation, name, generation, sealed) VALUES ($1, $2, $3, $4)
		ON CONFLICT (operation, name) DO UPDATE SET generation = excluded.generation, sealed = excluded.sealed`,
		p.Operation, p.Name, p.Sealed.Generation, p.Sealed.Data)
}

// DeletePart deletes a part, if it exists.
func (c *Change) DeletePart(operation, name string) {
	c.exec(`DELETE FROM helve_parts WHERE operation = $1 AND name = $2`, operation, name)
}
