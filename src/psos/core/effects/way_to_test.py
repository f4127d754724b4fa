"""How a project runs its tests."""

from collections.abc import Collection
from pathlib import PurePosixPath


def way_to_test(paths: Collection[str]) -> tuple[str, ...] | None:
    """The command that runs a project's tests, judged from the names of its files."""
    files = [
        path
        for path in map(PurePosixPath, paths)
        if not any(part.startswith(".") or part in ("node_modules", "venv") for part in path.parts)
    ]
    # Run as a module, pytest can import from the working folder.
    pytest = ("python", "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider")
    if any(path.match("test_*.py") or path.match("*_test.py") for path in files):
        return pytest
    if any(path.name in ("test.py", "tests.py") for path in files):
        return (*pytest, "-o", "python_files=test.py tests.py")
    has_tests = any(_is_named_as_a_test(path) for path in files)
    if has_tests and "package.json" in paths:
        return ("npm", "test", "--offline")
    if has_tests and any(name in paths for name in ("Makefile", "makefile", "GNUmakefile")):
        return ("make", "test")
    if "Cargo.toml" in paths:  # Rust keeps its tests inside its source files.
        return ("cargo", "test", "--offline", "--quiet")
    if "go.mod" in paths and any(path.match("*_test.go") for path in files):
        return ("go", "test", "./...")
    return None


def _is_named_as_a_test(path: PurePosixPath) -> bool:
    words = str(path).lower().translate(str.maketrans("/._-", "    ")).split()
    return not {"test", "tests", "spec", "specs"}.isdisjoint(words)
