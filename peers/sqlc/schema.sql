CREATE TYPE rank AS ENUM ('cadet', 'captain');

CREATE TABLE pilots (
  id       bigserial PRIMARY KEY,
  name     text NOT NULL,
  bio      text,
  rank     rank,
  hours    integer,
  pay      numeric(20, 2),
  licensed date,
  seen_at  timestamptz,
  active   boolean,
  badge    uuid
);
