"""Download the wheel that llama-cpp-python's makers attach to a release, if it runs on this machine."""

import os
import sys
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Sequence
from concurrent.futures import Future
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from steps import Progress, say, succeeds

RELEASES = "https://github.com/abetlen/llama-cpp-python/releases/download"
PROBE = Path(__file__).with_name("llama_probe.py")
SECONDS_TO_ANSWER = 5.0
SECONDS_TO_STALL = 30.0


def assets(version: str, system: str, machine: str) -> list[str]:
    """The wheels that may suit a platform, best first, as paths under the release URL."""

    def asset(platform: str, release: str = "") -> str:
        return f"v{version}{release}/llama_cpp_python-{version}-py3-none-{platform}.whl"

    match system, machine:
        case "linux", "x86_64" | "aarch64":
            # The order of the two tags has varied between releases.
            old, new = f"manylinux2014_{machine}", f"manylinux_2_17_{machine}"
            return [asset(f"{old}.{new}"), asset(f"{new}.{old}")]
        case "darwin", "arm64":
            return [asset("macosx_11_0_arm64", "-metal"), asset("macosx_11_0_arm64")]
        case "win32", "amd64":
            return [asset("win_amd64")]
    return []


def fetch(candidates: Sequence[str], folder: Path) -> Path | None:
    releases = os.environ.get("PSOS_PREBUILT_URL", RELEASES).rstrip("/")
    if not releases:
        return None
    for asset in candidates:
        wheel = folder / Path(asset).name
        try:
            _download(f"{releases}/{asset}", wheel)
        except HTTPError as refusal:
            refusal.close()
            say(f"{wheel.name} is not on offer (HTTP {refusal.code})")
            continue
        except (OSError, HTTPException, ValueError) as error:
            say(f"No prebuilt wheel could be fetched from {releases}: {str(error) or 'no answer'}")
            return None
        if is_whole(wheel) and runs_here(wheel):
            return wheel
        say(f"{wheel.name} does not run on this machine")
    return None


def is_whole(wheel: Path) -> bool:
    try:
        with zipfile.ZipFile(wheel) as archive:
            return archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        return False


def runs_here(wheel: Path) -> bool:
    with tempfile.TemporaryDirectory(dir=wheel.parent) as unpacked, zipfile.ZipFile(wheel) as archive:
        archive.extractall(unpacked)
        return succeeds([sys.executable, "-I", PROBE, Path(unpacked, "llama_cpp")])


def _download(url: str, target: Path) -> None:
    with _open(url) as response, target.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        progress = Progress(f"Downloading {target.name}")
        while chunk := response.read(1 << 18):
            file.write(chunk)
            if size:
                progress.show(100 * file.tell() // size)


def _open(url: str) -> HTTPResponse:
    # A socket's timeout does not cover the name look-up, and starts anew for each address.
    response: Future[HTTPResponse] = Future()

    def ask() -> None:
        try:
            response.set_result(urlopen(url, timeout=SECONDS_TO_STALL))
        except Exception as error:
            response.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return response.result(SECONDS_TO_ANSWER)
