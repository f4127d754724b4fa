"""Tools that reach beyond this computer. Each address is from the owner's words, or is put to them."""

import posixpath
import re
from dataclasses import replace

from psos.agents.tools.delivery import deliver, whole_result
from psos.agents.tools.destinations import destination, suffix_of, written
from psos.agents.tools.documents import GRIDS, UNWRITABLE
from psos.agents.tools.job import Job, Misfit, Unclear, Work
from psos.agents.tools.phrases import existing
from psos.agents.tools.several_files import several, unfolded
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.addresses import addresses

SAVING = re.compile(r"(?i)\b(download|save)\b")
# Under these names, a page is saved as the text that a person sees.
AS_TEXT = (".txt", ".md", ".docx", ".pdf")
# "…and mail it to Bo"
SEND_ON = re.compile(
    r"(?i)\b(it|them|that|this|attach\w*|the (result|report|file|summary|total|list|write-up))\b"
)
THE_MESSAGE = re.compile(r"(?i)\b(e-?mail|mail|message|note|line)\b")
SUBJECT_CHARS = 60


def fetch(job: Job) -> Work:
    if not (urls := job.request.values("url")):
        raise Misfit("I found no web address to fetch.")
    if len(urls) > 1:
        raise PsosError("I can fetch one address at a time.")
    page, outcome = job.door.fetch(urls[0]), Outcome(said=f"Fetched {urls[0]}", title=urls[0])
    stem, own = posixpath.splitext(page.name)
    is_saved = job.given("into") or (job.says(SAVING) and job.door.files.given)
    name = destination(job, stem, own) if is_saved else ""
    suffix = suffix_of(name)
    if not name or (suffix in AS_TEXT and suffix != own.lower()):
        outcome = outcome.but(result=job.door.read(page.name, page.data))
        return deliver(job, [outcome], name) if name else Work(outcome)
    if own == ".html" and suffix in (*GRIDS, *UNWRITABLE):
        raise PsosError(f"That address gave a web page, and no {suffix} file.")
    edit = written(job, name, page.data)
    if not job.given("into") and stem not in urls[0]:  # the server chose the name
        edit = replace(edit, guessed=True)
    return Work(Outcome(said=f"{outcome.said}\nSaved as {name}.", paths=(name,)), [edit])


def email(job: Job) -> Work:
    to, text, attach = _recipients(job), job.given("text"), _attachments(job)
    if not attach and job.earlier and SEND_ON.search(job.without("text").text):
        attach = list(job.earlier.paths)
        if not attach:
            text = "\n\n".join(filter(None, (text, whole_result(job.earlier))))
    elif not attach and job.given("files") and not THE_MESSAGE.search(job.given("files")):
        attach = [entry.path for entry in unfolded(job, several(job))]
    body = text or (f"Attached: {', '.join(attach)}" if attach else job.needed("text"))
    subject = job.given("subject") or (attach[0] if attach else body.strip().splitlines()[0][:SUBJECT_CHARS])
    act = job.door.propose_letter(to, subject, body, attach)
    return Work(Outcome(said=f"Sent “{subject}” to {', '.join(to)}.", act=act))


def _recipients(job: Job) -> list[str]:
    """From the request and else from the slot, which a memory or a reply has filled."""
    to = job.without("text", "subject").values("address")
    if not to and ("to" in job.step.recalled or job.is_reply("to")):
        to = addresses(job.typed("to"))
    if not to:
        raise Unclear(f"What is the address of {job.given('to') or 'the recipient'}?", "to")
    return to


def _attachments(job: Job) -> list[str]:
    return [existing(job, path).path for path in job.without("text", "subject").values("file", "new")]
