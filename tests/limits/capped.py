"""Tries the named cases in one process, under a cap on memory and on CPU time, and prints a line for each.

A case that passes the cap on time ends the process, even from inside a parser.
"""

import json
import math
import os
import resource
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from psos.app import host as host_module
from psos.app.cli import dispatch
from psos.app.cli.command import FAILED
from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.errors import explain
from psos.progress import Watch
from psos.vault import keys
from tests.conftest import PASSPHRASE, ReaderInThisProcess, Run
from tests.limits.cases import CASES
from tests.scripted import ScriptedEngine, install_models

# For one refusal, beyond what the process has used already.
MOST_BYTES, MOST_SECONDS = 2**30, 15


@contextmanager
def cap(kind, most):
    before = resource.getrlimit(kind)
    resource.setrlimit(kind, (most, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, before)


def refusal(host, parser, attempt):
    run = Run()
    try:
        with (
            cap(resource.RLIMIT_DATA, psutil.Process().memory_info().data + MOST_BYTES),
            cap(resource.RLIMIT_CPU, math.ceil(time.process_time()) + MOST_SECONDS),
        ):
            if callable(attempt):
                attempt()
            elif dispatch.execute(host, parser.parse_args(map(str, attempt)), run, Watch()) == FAILED:
                return "\n".join([*run.output, *run.errors])
    except Exception as error:
        return explain(error)
    return "It was accepted."


def main(folder, *names):
    os.chdir(folder)
    Path("empty").mkdir()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    keys.MEMORY_KIB = 64
    host_module.ReaderProcess = ReaderInThisProcess  # so that reading counts against the caps
    host_module.WorkerEngine = lambda *_: ScriptedEngine()
    places, parser = Places(Path(folder, "home"), Path(folder, "models"), hub=""), dispatch.parser()
    with closing(Host(places, create_vault(places, PASSPHRASE)[0])) as host:
        install_models(host)
        host.dispatch.warm_up(Watch())  # Fitting the parser of requests is no cost of a refusal.
        for name in names:
            attempt, began = CASES[name].make(host), time.process_time()
            said = refusal(host, parser, attempt)
            print(json.dumps([name, round(time.process_time() - began, 2), said]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
