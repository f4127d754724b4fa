"""The line to a server that runs in the sandbox, over its standard input and output.

The SDK's own transport would start it unconfined, and read a line of any length.
"""

import os
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from io import FileIO
from math import inf
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from psos.core.effects import sandbox
from psos.core.effects.sandbox import Ran, Serving
from psos.core.effects.sandbox_pipes import MB, File
from psos.core.servers import program, session
from psos.errors import PsosError, explain
from psos.progress import Watch

MOST_BYTES = 8 * MB
MOST_LINES = 10_000
SPARE_SECONDS = 30


class LocalLine:
    def __init__(self, to_server: FileIO, from_server: FileIO, running: Future[Ran]) -> None:
        self.trouble = self.last_words = ""
        self._to_server, self._from_server, self._running = to_server, from_server, running

    @asynccontextmanager
    async def open(self) -> AsyncIterator[tuple[Any, Any]]:
        heard, read = anyio.create_memory_object_stream[SessionMessage]()
        write, unsent = anyio.create_memory_object_stream[SessionMessage](inf)
        with heard, read, write, unsent:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._listen, heard)
                tasks.start_soon(self._speak, unsent)
                yield read, write
                tasks.cancel_scope.cancel()

    def changes(self, watch: Watch) -> dict[str, File | None]:
        """Hangs up, and gives what the server has changed in its copy."""
        self._to_server.close()
        while not wait([self._running], 0.05).done:
            watch.check()
        return self._running.result().changed

    async def _listen(self, heard: MemoryObjectSendStream[SessionMessage]) -> None:
        unfinished, size, count = bytearray(), 0, 0
        while data := await self._read():
            size, count = size + len(data), count + data.count(b"\n")
            if size > MOST_BYTES or count > MOST_LINES:
                self.trouble = f"The server sent more than {MOST_BYTES // MB} MB or {MOST_LINES:,} lines."
                return
            unfinished += data
            if b"\n" in data:
                *lines, unfinished = unfinished.split(b"\n")
                for line in lines:
                    # Many a server prints a greeting, which is no message.
                    with suppress(ValueError, anyio.BrokenResourceError):
                        await heard.send(SessionMessage(jsonrpc_message_adapter.validate_json(line)))
        while not self._running.done():
            await anyio.sleep(0.01)
        self.last_words = self._ending()
        heard.close()

    async def _read(self) -> bytes:
        await anyio.wait_readable(self._from_server)
        return self._from_server.read(1 << 16)

    async def _speak(self, unsent: MemoryObjectReceiveStream[SessionMessage]) -> None:
        os.set_blocking(self._to_server.fileno(), False)
        with suppress(BrokenPipeError):  # listening finds out why
            async for said in unsent:
                data = said.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
                while data:
                    await anyio.wait_writable(self._to_server)
                    data = data[self._to_server.write(data) or 0 :]

    def _ending(self) -> str:
        if error := self._running.exception():
            return explain(error)
        ran = self._running.result()
        last = ran.output.strip().rpartition("\n")[2]
        said = f" It said: {session.quoted(last)}" if last else ""
        return f"The server ended, with status {ran.status}, before it had answered.{said}"


@contextmanager
def started(
    command: Sequence[str], files: Iterable[tuple[str, File]] = (), folders: Iterable[str] = ()
) -> Iterator[LocalLine]:
    """However the block is left, no process of the server's outlives it."""
    if reason := sandbox.unavailable():
        raise PsosError(reason)
    shown, ending = program.parts(command), Watch()
    seconds = session.GREETING_SECONDS + session.CALL_SECONDS + SPARE_SECONDS
    with ExitStack() as stack:
        (stdin, to_server), (from_server, stdout) = _pipe(stack), _pipe(stack)

        def run() -> Ran:
            with stdin, stdout:  # closing them tells the line that the server has ended
                serving = Serving((stdin.fileno(), stdout.fileno()), shown)
                return sandbox.run(command, files, ending, seconds, folders, serving)

        running = stack.enter_context(ThreadPoolExecutor(1, "server")).submit(run)
        stack.callback(ending.cancel)
        yield LocalLine(to_server, from_server, running)


def _pipe(stack: ExitStack) -> tuple[FileIO, FileIO]:
    read, write = os.pipe()
    return stack.enter_context(FileIO(read, "r")), stack.enter_context(FileIO(write, "w"))
