"""Where a request goes, and why. None of this holds a word of the request."""

from psos.records import Record

NOBODY = "none"  # in a list of cases, where an agent's name would be
NEW_AGENT = "new agent"  # the kind of a request to have one made
ADDED = "added tools"  # the kind of a request for one, which is the work of whoever was given it


class Fit(Record):
    """How well an agent suits a request, each from 0 to 1. The weights of the ranking have the same shape."""

    domain: float = 0.0
    kind: float = 0.0
    form: float = 0.0  # of inputs and outputs
    readiness: float = 0.0  # of its tools
    success: float = 0.0
    preference: float = 0.0


class Contender(Record):
    name: str
    title: str
    kind: str = ""  # what it would take the request for
    tool: str = ""
    fit: Fit | None = None  # if it passed the gates
    score: float = 0.0
    obstacle: str = ""  # the gate that stopped it


class Route(Record):
    agent: str = ""  # "" if none covers the request
    title: str = ""
    kind: str = ""
    tool: str = ""  # a specialist's
    sure: float = 0.0
    why: str = ""
    others: tuple[Contender, ...] = ()  # that also passed, or would if the request were read another way
    ranking: tuple[Contender, ...] = ()  # all that passed, best first
    stopped: tuple[Contender, ...] = ()
    is_named: bool = False  # the owner called on this agent
    release: str = ""
