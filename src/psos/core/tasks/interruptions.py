"""How the door tells an agent that the owner has a say."""

from psos.errors import PsosError


class Waiting(Exception):
    """The task cannot go on until the owner has decided."""


class Declined(PsosError):
    pass
