import textwrap

import pytest

from psos.vault.library.readers.formats import read

PROSE = (
    "The tenant pays the rent on the first working day of each month to Anna Berg. A well-known "
    "exception applies in December, when the bank is closed. Either party may end the lease with "
    "three months of notice, given in writing."
)


def text_of(text):
    return read("a.txt", text.encode()).text


@pytest.mark.parametrize("width", [45, 66, 72, 80, 100])
def test_hard_wrapped_lines_are_joined(width):
    assert text_of(f"{textwrap.fill(PROSE, width)}\n\n\nSigned.\n") == f"{PROSE}\n\nSigned."


@pytest.mark.parametrize(
    "text",
    [
        "Anna Berg\nMühlenweg 12\n53111 Bonn",
        "milk\neggs\nbread",
        "- ask the landlord about the broken heating in the hall\n- pay the rent for the month of March",
        "Landlord: Anna Berg of the Berg Property Company in Bonn\nTenant: Ben Ott",
        "monthly fee for the parking space behind the house 12.50\nmonthly fee for the cellar 8.00",
        "The meeting with the landlord has been moved to Friday at noon.\nThe heating is still broken.",
    ],
)
def test_real_breaks_are_kept(text):
    assert text_of(text) == text


def test_wrapped_chinese_gets_no_spaces():
    line = "租户应在每月第一个工作日支付租金并且" * 2
    assert text_of(f"{line}\n{line}\n通知房东。") == f"{line}{line}通知房东。"


def test_underlined_lines_are_headings():
    assert text_of("Lease\n=====\nRent is due.") == "# Lease\n\nRent is due."
