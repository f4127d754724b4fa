"""Reads a study's settings from the owner's words. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from psos.agents.specialists.imaging.settings import Settings
from psos.agents.tasks.request import STAND_IN, Request

NUMBER = r"(?<![\w.])([-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e-?\d{1,2})?)"
BETWEEN = r"\s*(?:[=:]|of|is|was|at)?\s*(?:about|around|roughly|~)?\s*"
ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = dict(zip(f"{ONES} {TENS}".split(), (*range(1, 17), *range(20, 100, 10)), strict=True))
SPELT = re.compile(r"\b({0})(?:[ -]({0}))?\b".format("|".join(VALUES)))
SIGMAS_IN_FWHM = 2.355
# The settings that only one instrument has. For any other, their patterns would take a number by mistake.
OWN = {
    "blur": ("fwhm", "direction", "width"),
    "tomography": ("arc", "angles", "offset"),
    "sensing": ("acceleration", "share", "offset"),
    "spectral": ("bands", "dispersion"),
}


@dataclass(frozen=True)
class Said:
    settings: dict[str, str]
    unused: tuple[str, ...]  # numbers that no setting took


def said_in(text: str, names: Sequence[str], settings: Settings) -> Said:
    """`text` has stand-ins for its files, whose `names` may hint at the instrument."""
    text = STAND_IN.sub("it", text.lower()).replace("−", "-").replace(" percent", "%")
    found = {name: value for name in settings.choices if (value := _choice(name, text, settings))}
    if "kind" not in found and (
        hinted := _choice("kind", " ".join(names).lower().replace("_", " "), settings)
    ):
        found["kind"] = hinted
    typed, text = set(re.findall(NUMBER, text)), SPELT.sub(_in_digits, text)
    others = {name for own in OWN.values() for name in own} - {*OWN[found.get("kind", "blur")]}
    for name, patterns in settings.numbers.items():
        for pattern in () if name in others else patterns:
            if match := re.search(pattern.replace("=", BETWEEN).replace("#", NUMBER), text):
                is_share = match.lastindex == 2
                found |= _setting(name, float(match[1].replace(",", ".")) / (100 if is_share else 1))
                text = f"{text[: match.start()]} ; {text[match.end() :]}"
                break
    return Said(_implied(text, found) | found, tuple(n for n in re.findall(NUMBER, text) if n in typed))


def _in_digits(spelt: re.Match[str]) -> str:
    return str(VALUES[spelt[1]] + VALUES.get(spelt[2], 0))


def _choice(name: str, text: str, settings: Settings) -> str:
    return next((value for value, cue in settings.choices[name].items() if cue.search(text)), "")


def _setting(name: str, value: float) -> dict[str, str]:
    name, value = {
        "fwhm": ("width", value / SIGMAS_IN_FWHM),
        "snr": ("noise", 10 ** (-min(abs(value), 200) / 20)),
        "acceleration": ("share", 1 / (value or 1e-9)),
    }.get(name, (name, value))
    return {name: f"{value:.12g}"}


def _implied(text: str, found: dict[str, str]) -> dict[str, str]:
    implied = {
        ("noise", "0"): r"no noise|noise.?(free|less)|without noise",
        ("direction", "0"): r"horizontal|sideways",
        ("direction", "90"): r"vertical",
        ("arc", "360"): r"(full|whole) (turn|circle|rotation)",
        ("arc", "120"): r"limited.angle",
        ("share", "0.25"): r"\bquarter\b",
        ("share", "0.333"): r"\ba third\b",
        ("share", "0.5"): r"\bhalf\b",
    }
    wanted = ("noise", *OWN[found.get("kind", "blur")])
    return {name: value for (name, value), cue in implied.items() if name in wanted and re.search(cue, text)}


def roles_in(request: Request, settings: Settings) -> list[tuple[str, str]]:
    """Each file that is named, with what it is for, or "" where the words do not say."""
    roles, text = [], request.text.lower()
    for stand_in in request.stand_ins("file", "new"):
        before, _, after = text.partition(stand_in)
        path = request.names[stand_in].value
        beside = (
            role
            for role, cue in settings.roles.items()
            if re.search(rf"\b(?:{cue})(?: (?:image|picture|photo|file|scene|in|is|from))*:? $", before)
            or re.match(rf" (?:as|is) (?:the |a |my )?(?:\w+ )?(?:{cue})\b", after)
        )
        is_saved = re.search(
            r"\b(save|write|store|put|export|output|call)\b[^.]*\b(as|to|into|in|it) $", before
        )
        is_new = request.names[stand_in].kind == "new" and re.search(r"(\b(as|to|into)|->|→) $", before)
        roles.append((path, "into" if is_saved or is_new else next(beside, "")))
    return roles


def role_by_name(path: str, settings: Settings) -> str:
    """The last word that hints at one: phantom-blurred.png is no target."""
    name = path.rpartition("/")[2].lower()
    hints = [
        (found.start(), role) for role, cue in settings.roles.items() for found in re.finditer(cue, name)
    ]
    return max(hints)[1] if hints else ""
