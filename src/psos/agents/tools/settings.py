"""Changes one value in a configuration file, and leaves every other byte as it is."""

import re

from psos.agents.tools.documents import edited, says
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.one_file import one
from psos.agents.tools.reading import plain
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

QUOTED = r"""(?P<quote>["'])(?:\\.|(?!(?P=quote)).)*(?P=quote)"""
# To the end of the line or a comment: `host = a,b  # the two`. A list, a table or a block is no plain value.
TO_THE_END = r"""[^\s"'\[{(|>#].*?(?=[,;]?(?:[ \t]+[#;].*|[ \t]*)\r?$)"""
# To the next member: `{"port": 80, …}`.
TO_THE_NEXT = r"""[^\s"',\[\]{}]+(?=\s*[,}])"""
LITERAL = re.compile(r"(?i)true|false|null|none|-?(0|[1-9]\d*)(\.\d+)?")
QUOTE_THEIR_TEXTS = (".json", ".toml", ".py")


def set_value(job: Job) -> Work:
    entry, key, value = one(job, changing=True), job.needed("key"), job.needed("new")
    file = plain(job, entry)
    found = list(_setting(key, is_json=entry.suffix == ".json").finditer(file.text))
    if len(found) != 1:
        raise Misfit(f"{entry.path} has {'several settings' if found else 'no plain setting'} named “{key}”.")
    start, end = found[0].span("value")
    text = file.text[:start] + _spelled(value, found[0]["quote"], entry.suffix) + file.text[end:]
    said = f"Set {key} to {value} in {entry.path}."
    outcome = Outcome(said=said, paths=(entry.path,), checks=says(entry.path, f"{key} {value}"))
    return Work(outcome, [edited(file, text)])


def _setting(key: str, is_json: bool) -> re.Pattern[str]:
    """The key "max size" also finds max_size and max-size."""
    name = "[ _-]".join(map(re.escape, key.split()))
    opening, bare = (r"(?:^|[{,])", TO_THE_NEXT) if is_json else (r"^(?:export )?", TO_THE_END)
    assignment = rf"""[ \t]*(?P<mark>["']?){name}(?P=mark)[ \t]*[=:][ \t]*"""
    return re.compile(rf"{opening}{assignment}(?P<value>{QUOTED}|{bare})", re.IGNORECASE | re.MULTILINE)


def _spelled(value: str, quote: str | None, suffix: str) -> str:
    if "\n" in value:
        raise PsosError("A setting's value must fit on one line.")
    if not quote and suffix in QUOTE_THEIR_TEXTS:
        if LITERAL.fullmatch(value):
            return value.capitalize() if suffix == ".py" else value.lower()
        quote = '"'
    if not quote:
        return value
    if quote in value or "\\" in value:
        raise PsosError("I cannot put a quotation mark or a backslash into a setting.")
    return quote + value + quote
