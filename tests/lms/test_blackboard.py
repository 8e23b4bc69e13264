"""From Blackboard's download and export to the upload."""

from helpers import worked
from lms_samples import BLACKBOARD, uploaded, wrong


def test_blackboard(run, tmp_path):
    run(
        {
            "HW_1_sone_attempt_2026-02-03-14-05-09.txt": b"Name: Student One (sone)\r\n",
            "HW_1_sone_attempt_2026-02-03-14-05-09_hw1.ipynb": worked(),
            "HW_1_sone_attempt_2026-02-04-09-00-41_hw1(1).ipynb": wrong(),
            "HW_1_s_two2_poging_2026-02-03-23-59-58_hw1.ipynb": worked(),
            "HW_1_0042_attempt_2026-02-03-23-59-58_hw1.ipynb": worked(),
        },
        BLACKBOARD.encode("utf-16"),
    )
    assert [row[2:] for row in uploaded(tmp_path)] == [
        ["Username", "HW_1 [Total Pts: 10 Score] |123"],
        ["0042", "10"],
        ["s_two2", "10"],
        ["sone", "7"],
    ]
