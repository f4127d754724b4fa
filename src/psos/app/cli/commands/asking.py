"""The `ask` command."""

from psos.agents.answering.answer import Answer, Status
from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.cli.commands.scope import ANY_AGENT, SCOPE_OPTIONS, scope_of
from psos.app.host import Host
from psos.app.wording import place, standing
from psos.core.sources import Citation
from psos.errors import PsosError


def _citation(cited: Citation) -> dict[str, object]:
    place = {"source": cited.source, "page": cited.page, "quote": cited.quote, "date": cited.dated}
    return {**place, "work": cited.work} if cited.work else {**place}


def as_json(question: str, answer: Answer) -> dict[str, object]:
    return {
        "question": question,
        "answer": answer.text,
        "status": answer.status,
        "confidence": round(answer.confidence, 3),
        "citations": list(map(_citation, answer.citations)),
        "nearest": _citation(answer.nearest) if answer.nearest else None,
        "note": answer.note,
        "understood_as": answer.understood_as or None,
        "agent": answer.agent,
        "why": answer.route.why if answer.route else None,
        "alert": answer.alert or None,
        "release": answer.release,
    }


def as_text(answer: Answer) -> str:
    lines = [f"(Understood as: {answer.understood_as})"] if answer.understood_as else []
    lines.append(answer.text)
    for number, citation in enumerate(answer.citations, 1):
        source = f"{place(citation.source, citation.page)}  {citation.work}".rstrip()
        lines.append(f"\n  [{number}] {source}\n      “{citation.quote}”")
    footer = " ".join(
        filter(None, ["" if answer.status is Status.DECLINED else f"{standing(answer)}.", answer.note])
    )
    lines.append(f"\n{footer}")
    if near := answer.nearest:
        lines.append(f"The closest passage is in {place(near.source, near.page)}:\n      “{near.quote}”")
    return "\n".join(lines).strip()


def ask(host: Host, call: Call) -> int:
    typed = " ".join(call.args.question)
    scope, status, batch = scope_of(host, call), DONE, typed == "-"
    if batch:
        host.asking.warm_up(call.watch, call.args.agent)
    else:
        host.asking.preload(call.watch, call.args.agent)
    homes = [domain.name for domain in host.doors.library.domains(scope)]
    for question in call.items(typed):
        try:
            asked = host.asking.ask(question, scope, call.watch, agent=call.args.agent, homes=homes)
        except PsosError as error:
            if not batch or call.watch.cancelled:
                raise
            call.console.err(str(error))
            call.result({"question": question, "error": str(error)}, "")  # keeps results in step with lines
            status = FAILED
            continue
        text = f"> {question}\n{as_text(asked.answer)}\n" if batch else as_text(asked.answer)
        call.result(as_json(question, asked.answer) | {"timing": asked.timing}, text)
    return status


COMMANDS = (
    Command(
        "ask",
        "answer from your documents, with quotes",
        (
            option("question", nargs="+", help="or - to read one per line"),
            ANY_AGENT,
            *SCOPE_OPTIONS,
        ),
        ask,
    ),
)
