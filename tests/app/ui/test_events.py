import re
from pathlib import Path

import psos
from psos.app.ui.activity.events import DEEDS, SETBACKS

RECORDED = re.compile(r'(?:audit\.record\(\s*[\w.]+, |guard\.record\(\s*)"([a-z ]+)"(, False)?')


def test_every_action_that_is_recorded_by_name_has_words():
    source = "".join(file.read_text("utf-8") for file in Path(psos.__file__).parent.rglob("*.py"))
    recorded = set(RECORDED.findall(source))
    assert ("back up", "") in recorded
    assert [name for name, refused in recorded if name not in (SETBACKS if refused else DEEDS)] == []
