"""Fills an added tool's arguments with the owner's own words. Code takes what is plain, the model the rest.

The model sees the tool's description, which is not trusted. So it answers under a grammar that can only copy
from the request.
"""

import json
import re
from collections.abc import Sequence

from pydantic import JsonValue

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import QUOTED
from psos.agents.tools.added.naming import own_name, without_name
from psos.agents.tools.added.spotting import Spotting
from psos.agents.tools.added.values import parameters_of, spaced, valued
from psos.agents.tools.job import Job
from psos.core.door import Door, Value
from psos.core.servers.schema import Parameter
from psos.core.tasks.manifest import Manifest

NOTHING = "-"
MOST_ASKED = 6  # parameters put to the model
MOST_WORDS = 120
MOST_DESCRIBED = 80  # characters, for the tool and for each parameter
EDGE = ".,;:!?"
WORD = re.compile(rf"(?:{QUOTED.pattern})[{EDGE}]?|\S+", re.DOTALL)


def arguments_for(job: Job) -> dict[str, JsonValue]:
    """Valid by the tool's schema. Raises `Unclear` for what the owner has yet to say."""
    tool, given = job.door.tools[job.step.tool], job.step.arguments
    if all(map(job.is_reply, given)):
        given = read(job.door, tool, job.step.words) | given
    return valued(tool, given)


def read(door: Door, tool: Manifest, typed: str) -> dict[str, str]:
    """The request's words for each argument that it gives."""
    text, language = without_name(tool, typed), Lexicon.of(door.release).language
    spotting = Spotting(parameters_of(tool), text)
    options = {parameter: _options(parameter, spotting) for parameter in spotting.open}
    asked = [p for p, own in options.items() if own != [] and (p.required or not spotting.is_explicit)]
    about = set(language.content(f"{spaced(tool.name)} {tool.description} please"))
    is_all_said = not set(language.content(" ".join(spotting.stretches))) - about and not any(
        p.required for p in asked
    )
    if is_all_said or not (asked and spotting.stretches) or len(text.split()) > MOST_WORDS:
        return spotting.found
    asked = asked[:MOST_ASKED]
    values: dict[str, Value] = {"tool": _described(tool, asked), "request": " ".join(text.split())}
    grammar = _copying(spotting.stretches, [(parameter, options[parameter]) for parameter in asked])
    reply = door.generate("added_arguments", values, grammar=grammar).text
    found = dict(spotting.found)
    for parameter, line in zip(asked, reply.strip().splitlines(), strict=False):
        span = line.partition(" =")[2].strip()
        # Checked here too, so that nothing rests on the grammar having held.
        place = re.search(r"(?<!\w)" + r"\s+".join(map(re.escape, span.split())) + r"(?!\w)", text)
        is_taken = any(span in other or other in span for other in found.values())
        if (
            place
            and span not in ("", NOTHING)
            and (not is_taken or _is_its_own(parameter, span, text, found))
        ):
            found[parameter.name] = place[0]
    return found


def _is_its_own(parameter: Parameter, span: str, text: str, found: dict[str, str]) -> bool:
    """Words serve one argument, unless they are said twice: "5 times 5"."""
    return parameter.required and text.count(span) > sum(other.count(span) for other in found.values())


def _options(parameter: Parameter, spotting: Spotting) -> list[str] | None:
    """None stands for any run of words."""
    if parameter.choices:
        return [said[0] for choice in parameter.choices if (said := spotting.mention(str(choice)))]
    if parameter.is_number and not parameter.is_list:
        return [number[0] for number in spotting.numbers]
    return [] if parameter.kind in ("boolean", "object") else None


def _label(parameter: Parameter) -> str:
    return re.sub(r"\W+", "_", parameter.name)[:40]


def _described(tool: Manifest, asked: Sequence[Parameter]) -> str:
    lines = [f"{own_name(tool)}: {(tool.description or tool.summary)[:MOST_DESCRIBED]}"]
    for parameter in asked:
        said = f": {parameter.description[:MOST_DESCRIBED]}" if parameter.description else ""
        lines.append(f"- {_label(parameter)}{' (optional)' * (not parameter.required)}{said}")
    return "\n".join(lines)


def _copying(stretches: Sequence[str], asked: Sequence[tuple[Parameter, list[str] | None]]) -> str:
    rules, lines = list[str](), []
    for stretch in stretches:
        words = [" ".join(found[0].split()) for found in WORD.finditer(stretch)]
        for place, word in enumerate(words, 1):
            core = word.rstrip(EDGE) or word
            go_on = f" ({_literal(word[len(core) :])} w{len(rules) + 1})?" if place < len(words) else ""
            rules.append(f"w{len(rules)} ::= {_literal(f' {core}')}{go_on}")
    for parameter, options in asked:
        ways = " | ".join(_literal(f" {option}") for option in options) if options else "run"
        lines.append(f'{_literal(f"{_label(parameter)} =")} ({ways} | " {NOTHING}")')
    runs = " | ".join(f"w{at}" for at in range(len(rules)))
    return "\n".join(["root ::= " + r' "\n" '.join(lines), f"run ::= {runs}", *rules])


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
