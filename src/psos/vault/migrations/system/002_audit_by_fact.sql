-- So that the records of one task, part or book of receipts are found without reading the whole log.
-- A body that is no JSON is left for `verify` to show.
CREATE INDEX audit_by_task ON audit (CASE WHEN json_valid(body) THEN json_extract(body, '$.facts.task') END)
    WHERE CASE WHEN json_valid(body) THEN json_extract(body, '$.facts.task') END IS NOT NULL;
CREATE INDEX audit_by_part ON audit (CASE WHEN json_valid(body) THEN json_extract(body, '$.facts.part') END)
    WHERE CASE WHEN json_valid(body) THEN json_extract(body, '$.facts.part') END IS NOT NULL;
CREATE INDEX audit_by_book ON audit (CASE WHEN json_valid(body) THEN json_extract(body, '$.facts.book') END)
    WHERE CASE WHEN json_valid(body) THEN json_extract(body, '$.facts.book') END IS NOT NULL;
