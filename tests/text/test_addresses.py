import pytest

from psos.text.addresses import addresses, is_loopback, urls


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Mail it to ann@example.org.", ["ann@example.org"]),
        (
            "Ann <ann.lee+tax@mail.example.org>, b@example.org?",
            ["ann.lee+tax@mail.example.org", "b@example.org"],
        ),
        ("to 'o'neil@example.org' (and me@localhost)", ["o'neil@example.org", "me@localhost"]),
        ("ann@example.org, and again ann@example.org", ["ann@example.org"]),
        ("meet @ann, 3@5 each, a@b", []),
        ("open https://ann@example.org/a", []),
    ],
)
def test_mail_addresses_are_found_without_the_punctuation_around_them(text, found):
    assert addresses(text) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Read https://example.org/a.html.", ["https://example.org/a.html"]),
        ("Is it at http://127.0.0.1:8000/?q=a,b&c=1?", ["http://127.0.0.1:8000/?q=a,b&c=1"]),
        ("(see https://example.org/Mercury_(planet)).", ["https://example.org/Mercury_(planet)"]),
        (
            "[a](https://example.org/a), “https://example.org/b”",
            ["https://example.org/a", "https://example.org/b"],
        ),
        ("'http://[::1]' and <http://[::1]>", ["http://[::1]"]),
        ("it starts with https://... or ftp://example.org", []),
    ],
)
def test_web_addresses_are_found_without_the_punctuation_around_them(text, found):
    assert urls(text) == found


def test_a_name_that_only_starts_like_this_machines_is_not_loopback():
    assert all(map(is_loopback, ["127.0.0.1", "::1", "LocalHost"]))
    assert not any(map(is_loopback, ["127.0.0.1.example.org", "localhost.example.org", "192.0.2.1", ""]))
