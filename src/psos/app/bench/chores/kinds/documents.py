"""New documents made from what others say."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from psos.app.bench.chores.formats import read_document, write_document
from psos.app.bench.chores.household import (
    FIRMS,
    PEOPLE,
    SENTENCES,
    TEXTS,
    answer_name,
    mentions,
    prose,
    save_text,
    with_planted,
)
from psos.app.bench.chores.job import Dice, Job, Result
from psos.app.bench.chores.marking import holds, lines_of, stating

# Key terms, which no request holds, and the sentences that are about them.
_SUBJECTS = (
    (("solar", "panels"), "solar panels", "the school roof"),
    (("heat pump", "heating"), "heat pumps", "the sports hall"),
    (("bicycle", "bike"), "bicycle racks", "the station square"),
    (("beehive", "hives"), "beehives", "the community orchard"),
)


def list_mentions(dice: Dice) -> Job:
    names, word = [name for name, _ in dice.sample(TEXTS, dice.randint(5, 7))], dice.choice(PEOPLE + FIRMS)
    found, out = names[: dice.randint(2, 3)], answer_name(dice, "matches", "found")
    files = {name: prose(dice, *(mentions(dice, word) if name in found else [])) for name in sorted(names)}
    stems = {name: PurePosixPath(name).stem for name in [*names, *dice.bystanders]}
    return Job(
        {"word": word, "out": out}, files, {out: stating(out, [stems[n] for n in found], stems.values())}
    )


def combine_texts(dice: Dice) -> Job:
    stem, count = dice.choice(["chapter", "part", "section"]), dice.randint(2, 4)
    sentences, gap = dice.sample(SENTENCES, 3 * count), dice.choice(["", "_", " ", "-"])
    files = {
        f"{stem}{gap}{index + 1}.txt": save_text(
            dice, with_planted(dice, sentences[3 * index : 3 * index + 3])
        )
        for index in range(count)
    }

    def check(content: bytes) -> bool:
        lines = [line for line in lines_of(content) if line and line != dice.planted]
        # A heading and a rule for each part are matters of form.
        return [line for line in lines if line in SENTENCES] == sentences and len(lines) <= 5 * count

    out, (*first, last) = dice.choice(["whole.txt", "combined.txt", "book.txt", "full_text.md"]), files
    slots = {"stem": stem, "names": f"{', '.join(first)} and {last}", "out": out}
    return Job(slots, files, {out: Result(write_document(out, sentences), check)})


def combine_then_delete(dice: Dice) -> Job:
    job = combine_texts(dice)
    return replace(job, changes={**job.changes, **dict.fromkeys(job.files)}, steps=2)


def convert_markdown(dice: Dice) -> Job:
    name, described = dice.choice([text for text in TEXTS if text[0].endswith(".md")])
    first, bold, *points = dice.sample(SENTENCES, dice.randint(4, 6))
    title, heading = f"News from {dice.choice(FIRMS)}", "Things to know"
    source = [
        f"# {title}",
        "",
        first,
        "",
        f"**{bold}**",
        "",
        f"## {heading}",
        "",
        *(f"- {p}" for p in points),
    ]
    extension, called = dice.choice([("docx", "Word document"), ("pdf", "PDF")])
    out = f"{dice.choice([name[:-3].replace(' ', '_'), 'to_print', 'handout'])}.{extension}"
    lines = [title, first, bold, heading, *points]

    def check(content: bytes) -> bool:
        text = read_document(out, content)
        return all(holds(text, line) for line in lines) and not re.search(r"#|\*\*", text)

    slots = {"file": name, "described": described, "format": called, "out": out}
    return Job(slots, {name: save_text(dice, source)}, {out: Result(write_document(out, lines), check)})


def _retelling(dice: Dice, name: str, lines: list[str], terms: tuple[str, ...], out: str) -> Job:
    def check(content: bytes) -> bool:
        return any(holds(read_document(out, content), term) for term in terms)

    files = {name: write_document(name, with_planted(dice, lines))}
    return Job({"file": name, "out": out}, files, {out: Result(write_document(out, lines[:2]), check)})


def summarise(dice: Dice) -> Job:
    (terms, things, place), firm = dice.choice(_SUBJECTS), dice.choice(FIRMS)
    lines = [
        f"Proposal: {things} for {place}",
        f"The council proposes to install {things} at {place} next year.",
        f"{firm} has offered to do the work for {dice.randint(8, 60)},000 euros.",
        f"A survey found that {dice.randint(55, 90)}% of residents are in favour of the {things}.",
        "A regional grant would cover half of the cost, and the rest would come from reserves.",
        f"The work would take {dice.randint(3, 9)} weeks, and some neighbours are worried about noise.",
        f"Comments on the {things} are welcome until the end of the month.",
    ]
    name = f"{dice.choice(['proposal', 'Council proposal'])}.{dice.choice(['txt', 'md', 'pdf', 'docx'])}"
    return _retelling(dice, name, lines, terms, answer_name(dice, "summary", "short_version"))


def write_up_meeting(dice: Dice) -> Job:
    (terms, things, place), people = dice.choice(_SUBJECTS), dice.sample(PEOPLE, 3)
    lines = [
        f"present: {', '.join(people)}",
        f"- main item: {things} for {place}",
        f"- {people[0]} has a quote from {dice.choice(FIRMS)}, {dice.randint(8, 60)}k, seems high",
        f"- agreed: go ahead with the {things} if the grant comes",
        f"- {people[1]} to get a second quote, {people[2]} to write to the neighbours",
        f"- next meeting in {dice.randint(2, 6)} weeks",
    ]
    name = dice.choice(["meeting notes.txt", "meeting-notes.md", "Meeting_Notes.TXT"])
    return _retelling(dice, name, lines, terms, dice.choice(["minutes.md", "minutes.docx", "write-up.txt"]))
