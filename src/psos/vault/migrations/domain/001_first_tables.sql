CREATE TABLE document (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    dated DATE NOT NULL,
    size INTEGER NOT NULL,
    pages JSON NOT NULL,
    columns JSON NOT NULL,
    warning TEXT NOT NULL
);

CREATE TABLE body (
    document TEXT PRIMARY KEY REFERENCES document ON DELETE CASCADE,
    text TEXT NOT NULL,
    tables TEXT NOT NULL,
    original BLOB NOT NULL
);

CREATE TABLE location (
    path TEXT PRIMARY KEY,
    document TEXT NOT NULL REFERENCES document ON DELETE CASCADE
);
CREATE INDEX location_by_document ON location (document);

CREATE TABLE membership (
    collection TEXT NOT NULL,
    document TEXT NOT NULL REFERENCES document ON DELETE CASCADE,
    PRIMARY KEY (document, collection)
);

-- Ids are never used twice, so a vector in memory cannot come to stand for another passage.
CREATE TABLE passage (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT NOT NULL REFERENCES document ON DELETE CASCADE,
    start INTEGER NOT NULL,
    page INTEGER,
    heading TEXT NOT NULL,
    text TEXT NOT NULL,
    embedder TEXT NOT NULL,
    vector BLOB
);
CREATE INDEX passage_by_document ON passage (document);
CREATE INDEX passage_by_embedder ON passage (embedder);

-- Holds each passage's terms, already folded and stemmed, under the passage's id.
CREATE VIRTUAL TABLE keyword USING fts5 (terms, tokenize = "ascii tokenchars '+#'");
INSERT INTO keyword (keyword, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE keyword_count USING fts5vocab (keyword, row);
CREATE TRIGGER passage_deleted AFTER DELETE ON passage BEGIN
    DELETE FROM keyword WHERE rowid = old.id;
END;

CREATE TABLE intake (
    path TEXT PRIMARY KEY,
    collection TEXT NOT NULL,
    failure TEXT NOT NULL
);

CREATE TABLE chat (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    updated FLOAT NOT NULL,
    setup TEXT NOT NULL
);

CREATE TABLE turn (
    id TEXT PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chat ON DELETE CASCADE,
    asked FLOAT NOT NULL,
    question TEXT NOT NULL,
    reply TEXT NOT NULL,
    details TEXT
);
CREATE INDEX turn_by_chat ON turn (chat);

-- The document may live in another domain's file, so it is no foreign key.
CREATE TABLE derivation (
    turn TEXT NOT NULL REFERENCES turn ON DELETE CASCADE,
    document TEXT NOT NULL,
    PRIMARY KEY (turn, document)
);
CREATE INDEX derivation_by_document ON derivation (document);
