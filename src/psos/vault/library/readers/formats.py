"""The one way in: any file's bytes to its `Content`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import kinds, limits

SUFFIXES = frozenset(kinds.FORMATS)
_TOO_DEEP = "The file's parts are nested too deeply."


def read(name: str, data: bytes) -> Content:
    """Raises `Unreadable`, and never returns an empty document."""
    if not data:
        raise Unreadable("The file is empty.")
    limits.check_size(len(data))
    with naming_faults():
        # Parsers are slow to import, and the process that only lists files needs none of them.
        reader = import_module(f"{__package__}.{kinds.format_of(name, data)}")
        content: Content = reader.read(name, data)
    if not content.text.strip():
        raise Unreadable(f"The file holds no text. {content.warning}".rstrip())
    return content


@contextmanager
def naming_faults() -> Iterator[None]:
    try:
        yield
    except (Unreadable, ImportError):
        raise
    except MemoryError:
        raise Unreadable("There is not enough memory to read the file.") from None
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except Exception as error:
        if "Excessive depth" in str(error):  # lxml's words
            raise Unreadable(_TOO_DEEP) from None
        # Parsers raise anything at damaged input, and their messages can quote the owner's text.
        raise Unreadable(
            f"The file is damaged ({type(error).__name__}). Download or save it again."
        ) from error
