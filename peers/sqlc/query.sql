-- name: CreatePilot :one
INSERT INTO pilots (name, bio, rank, hours, pay, licensed, seen_at, active, badge)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *;

-- name: GetPilot :one
-- Reads one pilot.
SELECT * FROM pilots WHERE id = $1;

-- name: ListPilots :many
SELECT * FROM pilots ORDER BY id;

-- name: FindByBio :many
SELECT id FROM pilots WHERE bio IS NOT DISTINCT FROM sqlc.narg(bio)::text ORDER BY id;

-- name: SetBio :exec
UPDATE pilots SET bio = $2 WHERE id = $1;

-- name: DeletePilot :execresult
DELETE FROM pilots WHERE id = $1;
