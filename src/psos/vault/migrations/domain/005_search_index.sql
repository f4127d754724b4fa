-- Triggers keep all this in step with the passages, so it changes in their transaction or not at all.

-- Two bits for each number of a passage's vector. The store supplies `sketch_of`.
CREATE TABLE sketch (
    passage INTEGER PRIMARY KEY,
    embedder TEXT NOT NULL,
    bits BLOB NOT NULL
);
INSERT INTO sketch SELECT id, embedder, sketch_of(vector) FROM passage WHERE vector IS NOT NULL;

-- Sketches are read in blocks of 16,384 ids, and a block is read again only when its version has changed.
CREATE TABLE sketch_block (
    number INTEGER PRIMARY KEY,
    version INTEGER NOT NULL
);
INSERT INTO sketch_block SELECT DISTINCT passage >> 14, 0 FROM sketch;

CREATE TRIGGER sketch_added AFTER INSERT ON sketch BEGIN
    INSERT INTO sketch_block VALUES (new.passage >> 14, 0) ON CONFLICT DO UPDATE SET version = version + 1;
END;
CREATE TRIGGER sketch_deleted AFTER DELETE ON sketch BEGIN
    UPDATE sketch_block SET version = version + 1 WHERE number = old.passage >> 14;
END;
CREATE TRIGGER passage_added AFTER INSERT ON passage WHEN new.vector IS NOT NULL BEGIN
    INSERT INTO sketch VALUES (new.id, new.embedder, sketch_of(new.vector));
END;
CREATE TRIGGER passage_embedded AFTER UPDATE OF embedder, vector ON passage BEGIN
    DELETE FROM sketch WHERE passage = old.id;
    INSERT INTO sketch SELECT new.id, new.embedder, sketch_of(new.vector) WHERE new.vector IS NOT NULL;
END;

-- How many passages hold each term. All hold the empty one. `keywords.add` counts up, a document at a time.
CREATE TABLE keyword_tally (
    term TEXT PRIMARY KEY,
    passages INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO keyword_tally SELECT term, doc FROM keyword_count;
INSERT INTO keyword_tally SELECT '', count(*) FROM passage HAVING count(*);
DROP TABLE keyword_count;
CREATE VIRTUAL TABLE keyword_use USING fts5vocab (keyword, instance);

CREATE TRIGGER keyword_unused AFTER UPDATE ON keyword_tally WHEN new.passages = 0 BEGIN
    DELETE FROM keyword_tally WHERE term = new.term;
END;
DROP TRIGGER passage_deleted;
CREATE TRIGGER passage_deleted AFTER DELETE ON passage BEGIN
    -- No term holds a quotation mark or a backslash.
    UPDATE keyword_tally SET passages = passages - 1 WHERE term IN (
        SELECT value FROM keyword, json_each('["","' || replace(terms, ' ', '","') || '"]')
        WHERE keyword.rowid = old.id
    );
    DELETE FROM keyword WHERE rowid = old.id;
    DELETE FROM sketch WHERE passage = old.id;
END;
