-- `credit` is what the file itself says of its title, authors, year and DOI. A bibliography may know better.
ALTER TABLE document ADD COLUMN credit TEXT NOT NULL DEFAULT '{"key": ""}';
UPDATE document SET credit = json_object('key', '', 'title', title);
ALTER TABLE document ADD COLUMN authors JSON NOT NULL DEFAULT '[]';
ALTER TABLE document ADD COLUMN year INTEGER;
ALTER TABLE document ADD COLUMN added FLOAT NOT NULL DEFAULT 0;
ALTER TABLE document ADD COLUMN deleted BOOLEAN NOT NULL DEFAULT 0;

CREATE TABLE reference (
    clue TEXT NOT NULL,
    bibliography TEXT NOT NULL REFERENCES document ON DELETE CASCADE,
    entry TEXT NOT NULL,
    PRIMARY KEY (clue, bibliography)
);
CREATE INDEX reference_by_bibliography ON reference (bibliography);

CREATE TABLE folder (
    path TEXT PRIMARY KEY,
    collection TEXT NOT NULL
);

CREATE TABLE sighting (
    folder TEXT NOT NULL REFERENCES folder ON DELETE CASCADE,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (folder, name)
) WITHOUT ROWID;

CREATE TABLE next_vector (
    passage INTEGER PRIMARY KEY REFERENCES passage ON DELETE CASCADE,
    embedder TEXT NOT NULL,
    vector BLOB NOT NULL
);
