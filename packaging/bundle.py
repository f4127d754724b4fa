"""Build the self-contained Linux bundle into `dist`.

All but our own code is kept in the cache folder, and made again only when a dependency or its recipe changes.
"""

import argparse
import hashlib
import platform
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

import bundle_base
import conda_prefix
import llama_wheel
import lock
from bundle_base import python_of
from steps import SetupError, pip, run, say

CHECKOUT = Path(__file__).resolve().parent.parent
# Intel's processors have had these since Haswell, and AMD's since Excavator. Each is given by its name
# in /proc/cpuinfo and in llama.cpp's build.
PORTABLE = {"sse4_2": "SSE42", "avx": "AVX", "avx2": "AVX2", "bmi2": "BMI2", "f16c": "F16C", "fma": "FMA"}
PORTABLE_BUILD = " ".join(["-DGGML_NATIVE=OFF", *(f"-DGGML_{name}=ON" for name in PORTABLE.values())])
OUR_FILES = {
    "packaging/linux/psos": "psos",
    "packaging/linux/tesseract": "tesseract/tesseract",
    "packaging/linux/README.txt": "README.txt",
    "LICENSE": "LICENSE",
    "CHANGELOG.md": "CHANGELOG.md",
}


def build(folder: Path, native: bool) -> Path:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise SetupError("The bundle is built on Linux for x86-64. docs/install.md has recipes for others.")
    if missing := [name for name in ("micromamba", "zstd") if not shutil.which(name)]:
        raise SetupError(f"Building the bundle needs {' and '.join(missing)} on the PATH.")
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    recipe = llama_wheel.Recipe.read(CHECKOUT, "" if native else PORTABLE_BUILD)
    root = llama_wheel.cache_folder() / "bundle" / "psos"
    archive = folder / f"psos-{project['version']}-linux-x86_64{'-native' if native else ''}.tar.zst"
    with lock.held(root.with_name("lock")):
        _keep_base(root, project["dependencies"], recipe)
        _add_our_code(root, project["name"])
        say("Packing")
        folder.mkdir(parents=True, exist_ok=True)
        run(
            "tar",
            "--create",
            "--zstd",
            "--owner=0",
            "--group=0",
            "--file",
            archive,
            "-C",
            root.parent,
            root.name,
        )
    return archive


def instructions_for(recipe: llama_wheel.Recipe) -> str:
    # The recipe's list takes x86's security features for Arm's SME. No compiler uses them.
    native = [flag for flag in recipe.cpu.split() if not flag.startswith("sme")]
    return " ".join(PORTABLE if recipe.cmake_args == PORTABLE_BUILD else native)


def _keep_base(root: Path, requirements: list[str], recipe: llama_wheel.Recipe) -> None:
    scripts = [Path(str(module.__file__)).read_text("utf-8") for module in (bundle_base, conda_prefix)]
    wanted = hashlib.sha256("\n".join([*requirements, recipe.key, *scripts]).encode()).hexdigest()
    stamp = root.with_name("stamp")
    if root.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    stamp.unlink(missing_ok=True)
    shutil.rmtree(root, ignore_errors=True)
    programs = bundle_base.unpack_programs(root)
    bundle_base.install_libraries(root, requirements, llama_wheel.obtain(recipe, python_of(root)))
    bundle_base.write_licences(root, programs)
    bundle_base.compile_all(root, "python/lib")
    (root / "needs").write_text(
        f"INSTRUCTIONS='{instructions_for(recipe)}'\nGLIBC_MINOR={bundle_base.oldest_glibc(root)}\n"
    )
    stamp.write_text(wanted)


def _add_our_code(root: Path, name: str) -> None:
    say("Installing psos")
    python = python_of(root)
    with tempfile.TemporaryDirectory() as wheels:  # By name, so that pip does not record the checkout's path.
        run(*pip(python), "wheel", "--no-deps", "--wheel-dir", wheels, CHECKOUT)
        options = ["--force-reinstall", "--no-compile", "--no-deps", "--no-index", "--find-links", wheels]
        run(*pip(python), "install", *options, name)
    for program in python.parent.iterdir():
        if program.read_bytes().startswith(b"#!"):  # It holds the path that Python has here.
            program.unlink()
    bundle_base.compile_all(root, f"{bundle_base.SITE}/psos")
    for source, target in OUR_FILES.items():
        shutil.copy(CHECKOUT / source, root / target)
    shutil.rmtree(root / "docs", ignore_errors=True)
    shutil.copytree(CHECKOUT / "docs", root / "docs")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--into", type=Path, default=CHECKOUT / "dist", metavar="FOLDER")
    options.add_argument(
        "--native",
        action="store_true",
        help="take the launcher's build of llama.cpp, and so run only on processors like this one",
    )
    chosen = options.parse_args()
    try:
        print(build(chosen.into.absolute(), chosen.native))
    except (SetupError, OSError) as error:
        say(str(error))
        sys.exit(1)
