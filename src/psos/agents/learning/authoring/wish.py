"""What the owner asks a course for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wish:
    name: str  # of the course; without documents, its topic
    aim: str = ""  # what the owner wants to be able to do
    language: str = ""  # the one that is being learnt
