"""A notebook as it was saved, with its text and outputs, for a person to read."""

import base64
import json
import re
from typing import Any

from nnkit.model import limits
from nnkit.model.errors import NeedsReview
from nnkit.model.written import SavedCell
from nnkit.reading.files import SubmittedFile, unpack_all

_BEST_FIRST = (
    *("image/png", "image/jpeg", "image/gif", "image/svg+xml"),
    *("text/html", "text/markdown", "text/latex", "text/plain"),
)
_LEFT_OUT = "[The rest is too long to show. It is in the file.]"
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def contents_of(files: list[SubmittedFile], name: str) -> bytes:
    """Of the notebook called `name`, which may be inside a zip. Nothing, if it cannot be read."""
    try:
        found = (data for file, data in unpack_all(files, name.__eq__) if file.name == name)
        return next(found, None) or b""
    except NeedsReview:
        return b""


def read_cells(data: bytes) -> list[SavedCell]:
    """A script is one cell of code."""
    text = data.decode(json.detect_encoding(data), errors="replace")
    if not text.lstrip().startswith("{"):
        return [SavedCell("code", _text(text))] * bool(text)
    try:
        return list(map(saved_cell, _items(json.loads(text).get("cells"))[: limits.CELLS]))
    except (ValueError, RecursionError):
        return []


def saved_cell(cell: dict[str, Any]) -> SavedCell:
    kind = cell.get("cell_type")
    outputs = list(filter(None, map(_output, _items(cell.get("outputs")))))
    if outputs[limits.SHOWN_OUTPUTS :]:
        outputs[limits.SHOWN_OUTPUTS :] = [("text/plain", _LEFT_OUT)]
    attached = cell.get("attachments")
    pictures = {
        _text(name): _best(each)
        for name, each in (attached.items() if isinstance(attached, dict) else ())
    }
    return SavedCell(
        "markdown" if kind == "markdown" else "code" if kind == "code" else "raw",
        _text(cell.get("source")),
        outputs,
        {name: each for name, each in pictures.items() if each},
    )


def _items(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _output(output: dict[str, Any]) -> tuple[str, str] | None:
    if "ename" in output:
        return "text/plain", f"{_text(output['ename'])}: {_text(output.get('evalue'))}"
    return _best(output.get("data") or {"text/plain": output.get("text")})


def _best(bundle: Any) -> tuple[str, str] | None:
    kind = next((each for each in _BEST_FIRST if isinstance(bundle, dict) and bundle.get(each)), "")
    if not kind.startswith("image/"):
        return (kind, _COLOURS.sub("", _text(bundle[kind]))) if kind else None
    picture = _text(bundle[kind], limits.PICTURE_CHARACTERS)
    if picture.endswith(_LEFT_OUT):
        return "text/plain", _LEFT_OUT
    is_text = picture.lstrip().startswith("<")
    return kind, base64.b64encode(picture.encode()).decode() if is_text else "".join(
        picture.split()
    )


def _text(value: Any, limit: int = limits.SHOWN_CELL_CHARACTERS) -> str:
    pieces = value if isinstance(value, list) else [value]
    text = (
        "".join(each for each in pieces if isinstance(each, str)).encode(errors="replace").decode()
    )
    return text if len(text) <= limit else f"{text[:limit]}\n\n{_LEFT_OUT}"
