"""A file handed in beside the notebook has its own name again, whatever the LMS called it."""

import pytest

from helpers import worked


@pytest.mark.parametrize(
    "name",
    [
        "one_1001_90001_{}",
        "Student One_501_assignsubmission_file/{}",
        "Student One_501_assignsubmission_file_{}",
        "HW_1_sone_attempt_2026-02-03-14-05-09_{}",
        "7001-880 - Student One - Feb 3, 2026 905 PM - {}",
    ],
)
def test_a_helper_module_is_found(run, name):
    files = {
        "hw01.ipynb": worked(sigmoid="from my_g import g as sigmoid"),
        "my_g.py": b"import numpy\ng = lambda z: 1 / (1 + numpy.exp(-z))",
    }
    [result] = run({name.format(file): content for file, content in files.items()}).results
    assert result.total == 100
