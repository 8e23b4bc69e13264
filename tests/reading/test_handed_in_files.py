"""The work is found in whatever form it comes, or the cause is named and no score is given."""

import io
import json
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import (
    ROOT,
    WRONG_DENSE,
    as_bytes,
    blank,
    fresh,
    manifest,
    needs_linux,
    with_cell,
    worked,
    zip_of,
)
from nnkit.authoring.course import files_below
from nnkit.authoring.mock_student import solutions
from nnkit.model import limits
from nnkit.model.errors import NeedsReview
from nnkit.reading.files import SubmittedFile, list_folder
from nnkit.reading.notebooks import read_notebook


def script(notebook, marker):
    code = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    return "".join(f"{marker}\n{source}\n\n" for source in code).encode()


def zip_with(entry, data=b"x", method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("hw01.ipynb", as_bytes(worked()))
        archive.writestr(entry, data)
    return buffer.getvalue()


def assert_review(result, cause):
    assert result.status.startswith("Needs review: ") and cause in result.status
    assert {result.total, *(question.score for question in result.questions)} == {None}


@pytest.mark.parametrize(
    "name",
    ["hw01 (1).ipynb", "hw01.ipynb.json", "hw01.ipynb.txt", "HW01.IPYNB", "hw01", "hw01.zip"],
)
def test_any_name(grade, name):
    assert grade(worked(), name).total == 100


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_any_encoding(grade, encoding):
    text = json.dumps(with_cell(worked(), "# café"), ensure_ascii=False)
    assert grade(text.encode(encoding, errors="replace")).total == 100


@pytest.mark.parametrize("metadata", [{}, None, {"kernelspec": {"name": "conda-env"}, "otter": 5}])
def test_any_metadata(grade, metadata):
    assert grade(worked() | {"metadata": metadata}).total == 100


@pytest.mark.parametrize("marker", ["# In[ ]:", "# %%", ""])
def test_exported_as_a_script(grade, marker):
    assert (
        grade(script(with_cell(worked(), "!pip install x\nbroken("), marker), "hw01.py").total
        == 100
    )


def test_fifty_megabytes_of_saved_output(grade):
    notebook = with_cell(worked(), "pass")
    notebook["cells"][3]["outputs"] = [
        {"output_type": "stream", "text": ["x" * 99 + "\n"] * 500_000}
    ]
    assert grade(notebook).total == 100


def test_zips(grade):
    whole = {f"hw01/{n}": path.read_bytes() for n, path in files_below(ROOT / "assignments/hw01")}
    wrong = worked(dense=WRONG_DENSE)
    for files in [
        {"hw01.ipynb": worked(), ".OTTER_LOG": b"\x80\x04junk", "__zip_filename__": b"hw01.zip"},
        {"a/b/hw01.ipynb": worked(), "__MACOSX/a/b/._hw01.ipynb": b"\0\5"},
        {"hw01.ipynb": worked(), ".ipynb_checkpoints/hw01-checkpoint.ipynb": wrong},
        whole | {"hw01/mine.ipynb": worked()},
        {"a.ipynb": with_cell(blank(), "print(1)"), "b.ipynb": worked()},
        {
            "hw01.ipynb": worked(),
            "copy.ipynb": with_cell(worked(), "1"),
            "hw01.py": script(worked(), "# %%"),
        },
        {
            "hw01.ipynb": worked(),
            "hw02.ipynb": worked("hw02"),
            "Untitled.ipynb": fresh(""),
            "a.pdf": b"%PDF",
        },
        {"hw01.ipynb": worked(), "old.ipynb": b"{"},
        {"inner.zip": zip_of({"hw01.ipynb": worked()})},
        {"hw01.ipynb": blank(), "answers.py": "\n".join(solutions(manifest()).values()).encode()},
        {"hw01.ipynb": worked(), "scraps.py": WRONG_DENSE.encode()},
    ]:
        assert grade(zip_of(files), "work.zip").total == 100, list(files)


def test_two_different_worked_copies(grade):
    result = grade(zip_of({"a.ipynb": worked(), "b.ipynb": worked(dense=WRONG_DENSE)}), "w.zip")
    assert_review(result, "w.zip/a.ipynb (score: 100), w.zip/b.ipynb (score: 70)")


def test_a_damaged_copy_beside_an_untouched_one_is_not_a_zero(grade):
    files = {"hw01.ipynb": blank(), "mine.ipynb": as_bytes(worked())[:9000]}
    assert_review(grade(zip_of(files), "w.zip"), "mine.ipynb is cut short")


def test_unreadable_work(grade):
    for content, cause in [
        (as_bytes(worked())[:9000], "cut short"),
        (b"", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        (b"<!DOCTYPE html>", "web page"),
        (b'{"a": 1}', "not a Jupyter notebook"),
        (b'{"cells": [], "a": ' + b"[" * 100_000, "damaged"),
        (b"see my email", "holds none of hw01's answers"),
        (fresh(), "holds none"),
        (worked("hw02"), "looks like hw02"),
        (worked("hw03") | {"metadata": {}}, "looks like hw03"),
        (zip_of({"hw01.ipynb": worked()})[:500], "damaged or incomplete zip"),
        (zip_of({"a.pdf": b"%PDF", "b.png": b""}), "no notebook"),
    ]:
        assert_review(grade(content), cause)


def test_past_a_limit(grade):
    nested = as_bytes(worked())
    for _ in range(limits.NESTING + 1):
        nested = zip_of({"inner.zip": nested})
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    lying = bytearray(zip_with("big.bin"))
    size_field = lying.rindex(b"PK\x01\x02") + 24
    lying[size_field : size_field + 4] = (limits.UNPACKED_BYTES + 1).to_bytes(4, "little")
    for content, cause in [
        (nested, "nested"),
        (zip_of({str(n): b"" for n in range(limits.ENTRIES + 1)}), "over 10,000 files"),
        (zip_of({f"{n:020000}": b"" for n in range(200)}), "over 10,000 files"),
        (bytes(lying), "unpacks to over"),
        (zip_with("../escape.txt"), "leads out"),
        (zip_with("/absolute.txt"), "leads out"),
        (zip_with("..\\escape.txt"), "leads out"),
        (zip_with(link, b"../../solutions"), "leads out"),
        (zip_with("a.txt", method=zipfile.ZIP_BZIP2), "unusual"),
        (b'{"cells": [' + b"{}," * 2_000_000 + b"{}]}", "over 2,000 cells"),
        (with_cell(worked(), "#" * limits.CODE_BYTES), "MB of code"),
    ]:
        assert_review(grade(content), cause)


@needs_linux
def test_oversize_files_links_and_pipes_are_not_read(pools, tmp_path):
    with (tmp_path / "big.ipynb").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    (tmp_path / "link.ipynb").symlink_to(ROOT / "solutions/hw01/hw01.ipynb")
    os.mkfifo(tmp_path / "pipe.ipynb")
    for source, cause in zip(
        list_folder(tmp_path), ["larger than", "link", "ordinary"], strict=True
    ):
        assert_review(pools("hw01").grade([source]), cause)


@given(st.data())
def test_damaged_files_never_fault_the_grader(pools, tmp_path_factory, data):
    notebook = as_bytes(fresh("def predict(a):\n    return 1"))
    damaged = bytearray(
        data.draw(st.sampled_from([notebook, zip_of({"a.ipynb": notebook, "b.py": b""})]))
    )
    for _ in range(data.draw(st.integers(1, 4))):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(damaged)
    assert "the grader failed" not in pools("hw01").grade([SubmittedFile("damaged", path)]).status


json_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.just("code"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["cell_type", "source", "otter", "assignment_name"]), inner
        )
    ),
)


@given(st.lists(json_values, max_size=3), json_values)
def test_any_json_is_read_or_refused(cells, metadata):
    try:
        notebook = read_notebook("a", as_bytes({"cells": cells, "metadata": metadata}))
    except NeedsReview as refusal:
        assert str(refusal).startswith("a ")
    else:
        assert all(isinstance(cell.source, str) for cell in notebook.cells)


@pytest.mark.parametrize(
    ("other", "cause"),
    [("solved.pdf", "may be in"), (".ipynb_checkpoints/hw01-checkpoint.ipynb", "(score: 100)")],
)
def test_an_untouched_handout_beside_possible_work_is_not_a_zero(grade, other, cause):
    assert_review(grade(zip_of({"hw01.ipynb": blank(), other: worked()})), cause)


def test_an_untouched_handout_with_its_own_checkpoint_is_a_zero(grade):
    assert grade(zip_of({".ipynb_checkpoints/a.ipynb": blank(), "a.ipynb": blank()})).total == 0


def test_a_script_as_colab_exports_it(grade):
    sigmoid, *others = solutions(manifest()).values()
    commented = "".join(f"# {line}\n" for line in ["%%time", *sigmoid.splitlines()])
    parts = [
        '"""hw01.ipynb\n\nAutomatically generated by Colab.\n"""',
        '"""Prose with\n\n$\\underset{a}{b}$\n"""',
        f"# Commented out IPython magic to ensure Python compatibility.\n{commented}",
        *others,
    ]
    result = grade("\n\n".join(parts).encode(), "hw01.py")
    assert (result.total, result.notes) == (100, [])
