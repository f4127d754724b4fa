"""Makes a stage's files what an early release would have written, so that opening them migrates."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import sqlcipher3

from psos.app.bench.faults.stage import Stage
from psos.vault import migrations
from psos.vault.keys import SYSTEM_STORE
from psos.vault.store import Store
from psos.vault.vault import SYSTEM_FILE

SYSTEM_VERSION, DOMAIN_VERSION = 1, 4  # the last before the search index was stored
TABLES = (
    "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'"
)


def age(stage: Stage) -> None:
    home, keys = stage.places.home, stage.unlock()[1]
    _rewrite(home / SYSTEM_FILE, keys.derived(SYSTEM_STORE), migrations.SYSTEM[:SYSTEM_VERSION])
    for file in list(home.glob("domains/*.db")):
        keywords = "INSERT INTO main.keyword (rowid, terms) SELECT rowid, terms FROM later.keyword"
        _rewrite(file, keys.domain_key(file.stem), migrations.DOMAIN[:DOMAIN_VERSION], keywords)


def _rewrite(file: Path, key: bytes, scripts: Sequence[str], *more: str) -> None:
    later = file.rename(file.with_suffix(".later"))
    Store(file, key, scripts, new=True).close()
    with closing(sqlcipher3.connect(file)) as early:
        early.execute(f"""PRAGMA key = "x'{key.hex()}'" """)
        early.execute("ATTACH ? AS later KEY ?", (str(later), f"x'{key.hex()}'"))
        for (table,) in early.execute(TABLES).fetchall():
            columns = ", ".join(name for _, name, *_ in early.execute(f"PRAGMA main.table_info({table})"))
            early.execute(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM later.{table}")
        for statement in more:
            early.execute(statement)
        early.commit()
    later.unlink()
