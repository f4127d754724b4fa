"""The part of the Linux bundle that holds none of our code: Python, the libraries and Tesseract."""

import importlib.metadata
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from conda_prefix import Package, Prefix
from steps import pip, run, say
from system_packages import X11_LIBRARIES

PYTHON = "3.11"
SITE = f"python/lib/python{PYTHON}/site-packages"
CONDA_PACKAGES = (
    *(f"python={PYTHON}", "pip", "libgomp", "libstdcxx", "tesseract", "libarchive=*=lgpl*", "libxkbcommon"),
    *("xcb-util-cursor", "xcb-util-image", "xcb-util-keysyms", "xcb-util-renderutil", "xcb-util-wm"),
)
OCR_DATA = ("eng", "deu", "spa", "fra", "osd")  # the last tells which way up a page is
# libX11-xcb must be of one release with the system's libX11, and libxkbcommon with our libxkbcommon-x11.
SPARE_FOR_QT = X11_LIBRARIES.keys() - {"libX11-xcb.so.1"} | {"libxkbcommon.so.0"}
# Readline is under the GPL. The others are large, and unused.
LEFT_OUT_OF_PYTHON = re.compile(
    r"/(readline\.|_tkinter\.|(tkinter|idlelib|turtledemo|lib2to3|ensurepip|config-3[^/]*|__pycache__)/)"
)
UNUSED_LIBRARIES = (
    *("lib", "lib64", "include"),  # a second copy of llama.cpp
    *("numpy/**/tests", "sympy/**/tests", "setuptools/**/tests"),
    "reportlab/fonts/DarkGarden*",  # under the GPL
    *(
        f"PySide6/{name}"
        for name in ("*.pyi", "assistant", "designer", "l*ist", "lrelease", "lupdate", "qml*")
    ),
    *(f"PySide6/{name}" for name in ("doc", "glue", "include", "scripts", "svgtoqml", "typesystems")),
    *(f"PySide6/Qt/{name}" for name in ("libexec", "metatypes", "qml", "translations")),
    *(
        f"PySide6/Qt/plugins/{name}"
        for name in ("designer", "qmltooling", "*/*virtualkeyboard*", "vectorimage*")
    ),
    *(
        f"PySide6/{place}{name}*"
        for name in ("Designer", "Help", "Labs", "Lottie", "Qml", "Quick", "UiTools", "WaylandCompositor")
        for place in ("Qt", "Qt/lib/libQt6")
    ),
)
# Qt's wheels and GCC's libraries name these licences without holding them.
COMMON_LICENCES = ("/usr/share/common-licenses/GPL-3", "/usr/share/common-licenses/LGPL-3")
NOTICE = f"""\
This bundle holds the works below, unchanged but for parts that were left out. Their licences are in this
folder, or in the .dist-info folders under {SITE}.
Their makers, who publish their source, are at the address beside each.
Those under the LGPL are separate files, which you may replace with builds of your own.
llama_cpp_python holds llama.cpp, Copyright (c) The ggml authors, under the MIT licence as well.

"""


def python_of(root: Path) -> Path:
    return root / "python/bin/python3"


def unpack_programs(root: Path) -> list[Package]:
    say("Fetching Python, Tesseract and X libraries from conda-forge")
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        prefix = Prefix(Path(scratch, "conda"), CONDA_PACKAGES)

        library = prefix.files(f"lib/python{PYTHON}/**/*")
        kept = {
            file for file in library if not LEFT_OUT_OF_PYTHON.search(str(file.relative_to(prefix.folder)))
        }
        binaries = prefix.files("bin/python3", "lib/libgomp.so.1", "lib/libstdc++.so.6")
        binaries |= {file for file in kept if file.suffix == ".so"}
        prefix.copy(kept | binaries | prefix.libraries_of(binaries), root / "python")

        # Apart, or its image and network libraries would stand in for the system's in Python's process.
        program = prefix.files("bin/tesseract")
        data = prefix.files("share/tessdata/configs/*", *(f"share/tessdata/{name}.*" for name in OCR_DATA))
        prefix.copy(program | prefix.libraries_of(program) | data, root / "tesseract")

        spare = prefix.files(*(f"lib/{name}" for name in SPARE_FOR_QT))
        prefix.copy(spare, root / SITE / "PySide6/Qt/lib", within="lib")
        prefix.copy(prefix.files("share/licenses/**/*"), root / "licences", within="share/licenses")
        return prefix.packages_taken_from()


def install_libraries(root: Path, requirements: Sequence[str], llama: Path) -> None:
    say("Installing the Python libraries")
    install = [*pip(python_of(root)), "install", "--no-compile", "--only-binary=:all:"]
    run(*install, "--no-deps", "--no-index", "--find-links", llama.parent, "llama-cpp-python")
    run(*install, *requirements)
    for pattern in UNUSED_LIBRARIES:
        for path in list((root / SITE).glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def compile_all(root: Path, folder: str) -> None:
    """The bundle may end up where its owner cannot write, and Python would then compile at every start."""
    run(python_of(root), "-I", "-B", "-m", "compileall", "-f", "-q", "-j0", "-s", root, root / folder)


def write_licences(root: Path, programs: Sequence[Package]) -> None:
    folder, packages = root / "licences", [*programs, *_libraries(root)]
    for package in programs:
        if package.licence_texts.is_dir():
            shutil.copytree(package.licence_texts, folder / package.name, dirs_exist_ok=True)
    for text in COMMON_LICENCES:
        shutil.copy(text, folder)
    lines = {f"{p.name} {p.version}\t{p.licence}\t{p.source}\n" for p in packages}
    (folder / "README.txt").write_text(NOTICE + "".join(sorted(lines, key=str.lower)), encoding="utf-8")


def oldest_glibc(root: Path) -> int:
    """The highest minor version that any binary asks for."""
    binaries = [*root.rglob("*.so"), *root.rglob("*.so.*"), *root.glob("*/bin/*")]
    return max(
        int(minor) for file in binaries for minor in re.findall(rb"\0GLIBC_2\.(\d+)", file.read_bytes())
    )


def _libraries(root: Path) -> Iterator[Package]:
    for library in importlib.metadata.distributions(path=[str(root / SITE)]):
        facts = library.metadata.json
        classified = [
            line.split(" :: ")[-1] for line in facts.get("classifier", ()) if line.startswith("License")
        ]
        licence = (
            facts.get("license_expression") or ", ".join(classified) or facts.get("license", "See its file")
        )
        addresses = [facts.get("home_page"), *(line.split()[-1] for line in facts.get("project_url", ()))]
        source = next(filter(None, addresses), "")
        yield Package(library.name, library.version, str(licence).partition("\n")[0], str(source), Path())
