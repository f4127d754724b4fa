-- So that one agent's recent work, and recent answers, are found without reading all history.
CREATE INDEX dossier_by_agent ON dossier (kind, json_extract(body, '$.agent'), made)
    WHERE kind = 'task' OR kind = 'episode';
CREATE INDEX IF NOT EXISTS turn_by_time ON turn (asked);
