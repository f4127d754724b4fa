"""The model marks a tool's arguments in the request, under a grammar that can only copy."""

import json

from psos.core.door import Door

NOTHING = "-"
EDGE = ".,;:!?()"


def marked(door: Door, program: str, text: str) -> dict[str, str]:
    model = door.release.programs[program]
    slots = [line.partition(":")[0] for line in f"{model.lead}{model.examples[0].reply}".splitlines()]
    reply = door.generate(program, {"request": text}, grammar=_copying(text, slots)).text
    spans = (line.partition(":")[2].strip() for line in f"{model.lead} {reply}".splitlines())
    # Checked here too, so that nothing rests on the grammar having held.
    return {
        slot: span
        for slot, span in zip(slots, spans, strict=False)
        if span not in ("", NOTHING) and span in text
    }


def _copying(text: str, slots: list[str]) -> str:
    """Each slot is a run of the request's own words, or nothing."""
    words, rules = text.split(), []
    for at, word in enumerate(words):
        core = word.rstrip(EDGE) or word
        go_on = f" ({_literal(word[len(core) :])} w{at + 1})?" if at + 1 < len(words) else ""
        rules.append(f"w{at} ::= {_literal(' ' + core)}{go_on}")
    later = "".join(f' "\\n{slot}:" span' for slot in slots[1:])
    runs = " | ".join(f"w{at}" for at in range(len(words)))
    return "\n".join([f"root ::= span{later}", f'span ::= " {NOTHING}" | {runs}', *rules])


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
