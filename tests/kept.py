"""Puts records straight into a vault."""

from psos.agents.answering.answer import Answer, Status
from psos.vault.chats import Chats
from psos.vault.dossiers import Dossiers
from psos.vault.rows import TurnRow


def keep(host, dossier):
    return Dossiers(host.vault, type(dossier)).add(dossier)


def keep_chat(host, title, question, reply, domain="personal", sources=()):
    chat = (chats := Chats(host.vault)).create(host.vault.domain(domain), title, "{}")
    details = Answer(status=Status.UNVERIFIED, text=reply).model_dump_json()
    chats.save(
        TurnRow(id=chat.id, chat=chat.id, asked=1, question=question, reply=reply, details=details), sources
    )
