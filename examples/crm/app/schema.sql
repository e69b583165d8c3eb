-- An id is never used twice, so a late undo cannot hit a newer row.
CREATE TABLE customers (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	name     TEXT NOT NULL,
	email    TEXT NOT NULL,
	stage    TEXT NOT NULL,
	street   TEXT NOT NULL,
	city     TEXT NOT NULL,
	country  TEXT NOT NULL,
	archived INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE followups (
	id          INTEGER PRIMARY KEY AUTOINCREMENT,
	customer_id INTEGER NOT NULL REFERENCES customers ON DELETE CASCADE,
	title       TEXT NOT NULL,
	priority    TEXT NOT NULL,
	due         TEXT NOT NULL,
	owner       TEXT NOT NULL,
	canceled    INTEGER NOT NULL DEFAULT 0
) STRICT;

INSERT INTO customers (name, email, stage, street, city, country, archived) VALUES
	('Acme Tools',        'sales@acme-tools.example',  'active',  '1 Forge Lane',   'Leeds',     'GB', 0),
	('Birchline Freight', 'desk@birchline.example',    'active',  '40 Dock Road',   'Rotterdam', 'NL', 0),
	('Acme Foods',        'orders@acme-foods.example', 'lead',    '',               'Lyon',      'FR', 0),
	('Cobalt Reed Labs',  'hello@cobaltreed.example',  'lead',    '',               'Austin',    'US', 0),
	('Dunmoss Textiles',  'mill@dunmoss.example',      'churned', '7 Weir Street',  'Porto',     'PT', 0),
	('Acme Print',        'press@acme-print.example',  'churned', '12 Quire Court', 'Ghent',     'BE', 1);

INSERT INTO followups (customer_id, title, priority, due, owner) VALUES
	(1, 'Review the contract',  'high',   '2026-11-02', 'guest'),
	(3, 'Book a demonstration', 'normal', '',           'guest');

PRAGMA user_version = 1;
