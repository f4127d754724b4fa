"""Tools that reach beyond this computer. Each address comes from the owner's words, or is put to the owner."""

import re

from psos.agents.tools.delivery import destination, suffix_of
from psos.agents.tools.job import Job, Unclear, Work
from psos.agents.tools.looking import cut
from psos.agents.tools.selection import existing
from psos.core.effects.changes import Edit, Kind
from psos.core.tasks.task import Outcome
from psos.text.addresses import addresses

SUBJECT_CHARS = 60
SEND_ON = re.compile(
    r"(?i)\b(it|them|that|this|attach\w*|the (result|report|file|summary|total|list|write-up))\b"
)


def fetch(job: Job) -> Work:
    url = job.request.values("url")[0]
    page = job.door.fetch(url)
    as_it_is = re.search(r"(?i)\b(download|save)\b", job.request.text) and job.door.files.given
    stem, _, suffix = page.name.rpartition(".")
    name = destination(job, stem, f".{suffix}") if job.given("into") or as_it_is else ""
    if name and (
        suffix_of(name) not in (".txt", ".md", ".docx", ".pdf") or suffix_of(name) == suffix_of(page.name)
    ):
        # A name that the server chose is not the owner's.
        edit = Edit(Kind.WRITE, name, data=page.data, guessed=not job.given("into") and stem not in url)
        return Work(Outcome(said=f"Fetched {url}\nSaved as {name}.", paths=(name,)), [edit])
    text = job.door.read(page.name, page.data)
    return Work(Outcome(said=f"Fetched {url}", result=text if name else cut(text), title=url))


def email(job: Job) -> Work:
    to = (
        addresses(job.step.arguments.get("to", ""))
        if "to" in job.step.recalled or job.door.docket.task.replies
        else []
    )
    text = job.given("text")
    to = to or [address for address in job.request.values("address") if address not in text]
    if not to:
        raise Unclear(f"What is the address of {job.given('to') or 'the recipient'}?", "to")
    attach = [existing(job, path).path for path in job.request.values("file", "new") if path not in text]
    if not attach and job.earlier and SEND_ON.search(job.request.text.replace(text, "")):
        attach = list(job.earlier.paths)
        text = text or ("" if attach else job.earlier.result)
    body = text or (f"Attached: {', '.join(attach)}" if attach else job.needed("text"))
    subject = job.given("subject") or (attach[0] if attach else body.splitlines()[0][:SUBJECT_CHARS])
    act = job.door.propose_letter(to, subject, body, attach)
    return Work(Outcome(said=f"Sent “{subject}” to {', '.join(to)}.", act=act))
