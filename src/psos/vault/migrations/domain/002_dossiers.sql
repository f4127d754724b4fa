CREATE TABLE dossier (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    parent TEXT REFERENCES dossier ON DELETE CASCADE,
    made FLOAT NOT NULL,
    state TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX dossier_by_kind ON dossier (kind, state, made);
CREATE INDEX dossier_by_parent ON dossier (parent);

-- The document may live in another domain's file, so it is no foreign key.
CREATE TABLE dossier_source (
    dossier TEXT NOT NULL REFERENCES dossier ON DELETE CASCADE,
    document TEXT NOT NULL,
    PRIMARY KEY (dossier, document)
);
CREATE INDEX dossier_source_by_document ON dossier_source (document);

CREATE TABLE attachment (
    dossier TEXT NOT NULL REFERENCES dossier ON DELETE CASCADE,
    digest TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (dossier, digest)
);
