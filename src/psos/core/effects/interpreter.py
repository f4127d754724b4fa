"""Runs model-written Python in Monty, an interpreter with no access to files, processes or the network."""

import reprlib
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TYPE_CHECKING

import psutil

from psos.errors import PsosError
from psos.progress import Watch

if TYPE_CHECKING:
    from pydantic_monty import MontyClassProxy, MontySession, OSPolicy, TimeZone

SECONDS = 10.0
MOST_MEMORY = 256_000_000
MOST_DEPTH = 500
MOST_CHARACTERS = 64_000


class CodeFailed(PsosError):
    """The code raised an exception, or passed a limit."""

    def __init__(self, kind: str, message: str, line: int | None = None) -> None:
        self.kind, self.message, self.line = kind, message[:500], line
        place = f" on line {line}" if line else ""
        cause = f"{kind}: {self.message}" if message else kind
        super().__init__(f"The code failed{place} with {cause.rstrip('.')}.")


def run_python(
    code: str,
    inputs: Mapping[str, object],
    watch: Watch,
    seconds: float | None = None,
    on_reach: Callable[[str], object] | None = None,
) -> str:
    """What the code printed, followed by the value of its last expression unless that is None.

    With `on_reach` it gets neither the time nor chance, and each call that would leave it is named there.
    """
    import pydantic_monty as monty

    watch.check()
    limits = monty.ResourceLimits(
        max_feed_duration_secs=seconds or SECONDS, max_memory=MOST_MEMORY, max_recursion_depth=MOST_DEPTH
    )
    # A real sleep is served on this side, where killing the worker would not end it.
    policy: OSPolicy = {"sleep": "zero", "timezone": _zone()}
    if on_reach:
        policy = {"sleep": "call_host", "datetime": "call_host", "random_start": "call_host"}
    with (
        monty.Monty(min_processes=0, max_processes=1, request_timeout=SECONDS + 2) as pool,
        pool.checkout(limits=limits, os_policy=policy) as session,
        ThreadPoolExecutor(1) as thread,
    ):
        worker = psutil.Process(session.worker_pid) if session.worker_pid else None
        printed = _Printed()
        outcome = thread.submit(_evaluate, session, code, inputs, printed, on_reach)
        try:
            while wait([outcome], 0.05).not_done:
                watch.check()
                printed.check()
        finally:
            # Monty cannot be interrupted in any other way.
            if worker and not outcome.done():
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
        outcome.result()
    printed.check()
    return printed.text.removesuffix("\n")


def _zone() -> "TimeZone":
    return {"offset_seconds": time.localtime().tm_gmtoff}


class _Printed:
    """Monty's own collector has a limit too, but lets the code run on until its time is up."""

    def __init__(self) -> None:
        self.text = ""

    def __call__(self, stream: str, text: str) -> None:
        self.text += text[: MOST_CHARACTERS + 1 - len(self.text)]

    def check(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            raise CodeFailed("OverflowError", f"its output is longer than {MOST_CHARACTERS:,} characters")


class _Outline(reprlib.Repr):
    def repr_MontyClassProxy(self, instance: "MontyClassProxy", level: int) -> str:
        fields = (f"{name}={self.repr1(value, level - 1)}" for name, value in instance.attributes.items())
        return f"{instance.name}({', '.join(fields) if level > 0 else '...'})"


def _evaluate(
    session: "MontySession",
    code: str,
    inputs: Mapping[str, object],
    printed: _Printed,
    on_reach: Callable[[str], object] | None,
) -> None:
    import pydantic_monty as monty

    def refuse(*, name: str, **_: object) -> object:
        if on_reach:
            on_reach(name)
        return monty.NOT_HANDLED

    try:
        value = session.feed_run(code, inputs=dict(inputs), print_callback=printed, os=refuse)
        if value is not None:
            printed("stdout", "\n" if printed.text[-1:] not in ("", "\n") else "")
            printed("stdout", _text_of(value, session))
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        frames = error.traceback()
        kind = type(error.exception()).__name__
        raise CodeFailed(kind, error.display("msg"), frames[-1].line if frames else None) from None
    except monty.MontyCrashedError as error:
        if error.timed_out:
            raise CodeFailed("TimeoutError", f"it had not finished after {SECONDS:g} seconds") from None
        raise CodeFailed("SystemError", "the interpreter crashed") from None
    except monty.MontyError as error:
        raise CodeFailed(type(error.exception()).__name__, str(error)) from None


def _text_of(value: object, session: "MontySession") -> str:
    import pydantic_monty as monty

    try:
        # Under the limits, since a small value can have an enormous text.
        return str(session.feed_run(f"f'{{value}}'[:{MOST_CHARACTERS + 1}]", inputs={"value": value}))
    except monty.MontyRuntimeError as error:
        # An instance of the code's own class cannot be handed back once the code has let go of it.
        if not isinstance(error.exception(), RuntimeError):
            raise
        return _Outline().repr(value)
