import pytest

from review_samples import Term, make_course


@pytest.fixture(scope="session")
def written_course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def term(written_course, tmp_path):
    return Term(written_course, tmp_path)
