-- A chat is a tree of turns. One branch is in sight, and the turns of the others are aside.
ALTER TABLE turn ADD COLUMN parent TEXT NOT NULL DEFAULT '';
ALTER TABLE turn ADD COLUMN aside BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE turn ADD COLUMN imported TEXT NOT NULL DEFAULT '';
UPDATE turn SET parent = earlier.before
FROM (SELECT id, lag(id, 1, '') OVER (PARTITION BY chat ORDER BY asked, rowid) AS before FROM turn) AS earlier
WHERE earlier.id = turn.id;

DROP INDEX turn_by_chat;
CREATE INDEX turn_by_chat ON turn (chat, aside, asked);
CREATE INDEX turn_by_parent ON turn (chat, parent, asked, id);
CREATE INDEX chat_by_time ON chat (updated);
