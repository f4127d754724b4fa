"""Routes requests whose agent is known, among the built-in agents."""

import statistics
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

from psos.app.bench.answers import Share, share
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.core.identity.profile import templates
from psos.core.routing.route import NOBODY
from psos.errors import PsosError
from psos.progress import Watch

HELD_OUT = Path(__file__).with_name("held_out.toml")
METHOD = (
    "Model-written and model-labelled requests are routed one by one in a throwaway vault, after a warm-up. "
    "Coverage is the share of those in scope that some agent took."
)


@dataclass(frozen=True)
class Routed:
    request: str
    expected: str
    agent: str
    seconds: float


@dataclass(frozen=True)
class Report:
    right: Share  # of the requests in scope
    refused: Share  # of the others
    coverage: Share
    by_agent: dict[str, Share]
    median_ms: float
    slowest_ms: float
    missed: list[Routed]
    method: str = METHOD


def measure(owner: Host, watch: Watch, file: Path = HELD_OUT) -> Report:
    cases, routed = _cases(file), list[Routed]()
    with empty_bench(owner, watch) as (host, _):
        host.router.warm_up(watch)
        for request, expected in cases:
            watch.report("Routing", len(routed), len(cases))
            start = time.perf_counter()
            agent = host.router.route(request, watch).agent or NOBODY
            routed.append(Routed(request, expected, agent, time.perf_counter() - start))
    in_scope, times = (
        [one for one in routed if one.expected != NOBODY],
        [1000 * one.seconds for one in routed],
    )
    return Report(
        right=share(one.agent == one.expected for one in in_scope),
        refused=share(one.agent == NOBODY for one in routed if one.expected == NOBODY),
        coverage=share(one.agent != NOBODY for one in in_scope),
        by_agent={
            agent: share(one.agent == agent for one in in_scope if one.expected == agent)
            for agent in dict.fromkeys(one.expected for one in in_scope)
        },
        median_ms=statistics.median(times),
        slowest_ms=max(times),
        missed=[one for one in routed if one.agent != one.expected],
    )


def _cases(file: Path) -> list[tuple[str, str]]:
    try:
        listed = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise PsosError(f"{file.name} could not be read: {error}") from None
    for agent, lines in listed.items():
        if agent not in (*templates(), NOBODY) or not isinstance(lines, str):
            raise PsosError(f"“{agent}” must be a built-in agent or {NOBODY}, with one request on each line.")
    cases = [(line, agent) for agent, lines in listed.items() for line in lines.splitlines() if line.strip()]
    if not cases:
        raise PsosError(f"{file.name} holds no requests.")
    return cases
