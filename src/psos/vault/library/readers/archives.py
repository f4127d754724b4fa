"""The zip archives that office files and e-books are."""

import io
import zipfile

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits

LOCKED = "The file has a password. Save a copy without one and add that."


def member_names(data: bytes) -> list[str]:
    """Refuses an archive that unpacks to too much. `zipfile` never returns more than a member declares."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile:
        raise Unreadable("The file is cut short or damaged. Download or save it again.") from None
    if any(member.flag_bits & 1 for member in members):
        raise Unreadable(LOCKED)
    if sum(member.file_size for member in members) > limits.MAX_UNPACKED_BYTES:
        most = limits.MAX_UNPACKED_BYTES // limits.MIB
        raise Unreadable(f"The file unpacks to more than the limit of {most} MiB. Split it up.")
    return [member.filename for member in members]
