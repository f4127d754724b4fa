-- A child's place among its kin, such as the time when a card is due.
ALTER TABLE dossier ADD COLUMN rank FLOAT NOT NULL DEFAULT 0;
DROP INDEX dossier_by_parent;
CREATE INDEX dossier_by_parent ON dossier (parent, kind, state, rank);
