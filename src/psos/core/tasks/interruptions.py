"""How the door tells an agent that someone else has a say."""

from psos.errors import PsosError


class Waiting(Exception):
    """The task cannot go on until the owner has decided."""


class HandedOver(Exception):
    """The step in hand is another agent's to do."""


class Declined(PsosError):
    pass
