"""Every limit on what is read. Each lies above what owners really bring."""

from psos.vault.library.content import Unreadable

MIB = 2**20

MAX_FILES = 100_000  # in one call of `folders.find`
MAX_FILE_BYTES = 256 * MIB
MAX_UNPACKED_BYTES = 1024 * MIB  # of the zip archives that office files and e-books are
MAX_PAGES = 10_000
MAX_SCANS = 2_000  # pages of one file that need OCR
MAX_MESSAGES = 100_000  # in a mailbox
MAX_CELLS = 5_000_000  # in all the tables of a file, empty ones included
MAX_NESTING = 2_000  # elements inside elements of a web page
MAX_MEMORY_BYTES = 4096 * MIB
SECONDS_TO_RECOGNISE = 120  # one picture, turned one way
SECONDS_FOR_A_SCAN = 5 * SECONDS_TO_RECOGNISE  # all four ways, counted afresh at each scanned page


def seconds_to_read(size: int) -> float:
    return min(60 + 20 * size / MIB, 600)


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(f"The file is larger than the limit of {MAX_FILE_BYTES // MIB} MiB. Split it up.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(f"The file's tables have more than the limit of {MAX_CELLS:,} cells. Split it up.")
