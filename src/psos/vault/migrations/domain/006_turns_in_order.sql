-- So that the latest turns of a long chat are found without reading the others.
DROP INDEX turn_by_chat;
CREATE INDEX turn_by_chat ON turn (chat, asked);
