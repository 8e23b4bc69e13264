"""From the paths given to a row for each submission."""

import json

from helpers import worked, zip_of


def test_a_bad_entry_in_a_download_costs_only_its_student(run, tmp_path):
    run({"one_1001_1_hw1.ipynb": worked(), "two_1002_2_hw1.zip": zip_of({"../x": b""})})
    lines = (tmp_path / "out/results.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["total"] for line in lines] == [100, None]


def test_everything_in_a_plain_folder_gets_a_row(run, tmp_path):
    (tmp_path / "download/empty").mkdir(parents=True)
    files = {
        "a.csv": b"1,2",
        "b/.DS_Store": b"",
        "README.md": b"",
        ".ipynb_checkpoints/x.ipynb": worked(),
    }
    assert [result.file for result in run(files, unpacked=True).results] == ["a.csv", "b", "empty"]
