"""All that a vault holds, for comparing before and after."""

import json


def contents(host):
    stores = {"system": host.vault.system} | {domain.name: domain.store for domain in host.vault.domains()}
    tables = "SELECT name FROM sqlite_master WHERE type = 'table'"
    return {
        (name, table): store.rows(f"SELECT * FROM {table}")
        for name, store in stores.items()
        for (table,) in store.rows(tables)
    }


def changes(before, after):
    """The rows that differ, by table, leaving out audit records which say only that they are private."""
    found = {}
    for table in before.keys() | after.keys():
        rows = set(before.get(table, ())) ^ set(after.get(table, ()))
        if table == ("system", "audit"):
            rows = {row for row in rows if json.loads(row[1])["facts"] != {"chat": "private"}}
        if rows:
            found[table] = rows
    return found
