import pytest

from tests.app.learning.pupil import TEXT, Pupil, height_course


@pytest.fixture
def document(add):
    return add("peaks.md", TEXT)


@pytest.fixture
def pupil(host, document):
    return Pupil(host, height_course(host, document))
