"""Failures that the owner is told about, as opposed to faults in the program."""


class PsosError(Exception):
    """Something was refused or failed. The message is a whole sentence, fit to show to the owner."""


class Cancelled(PsosError):
    def __init__(self, message: str = "Stopped.") -> None:
        super().__init__(message)
