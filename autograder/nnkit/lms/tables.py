"""CSV files as spreadsheets really save them, in and out."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nnkit.model import limits
from nnkit.model.errors import KitError


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    """As wide as the header, and never empty."""
    lines: list[int]

    def find(self, *names: str) -> int | None:
        """The column that has the first of these names."""
        return next((self._labels.index(name) for name in names if name in self._labels), None)

    def cell(self, row: list[str], name: str) -> str:
        """Empty if there is no such column."""
        column = self.find(name)
        return "" if column is None else row[column]

    @cached_property
    def _labels(self) -> list[str]:
        return [label(cell) for cell in self.header]


def label(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).replace("_", " ").casefold().split())


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    from bs4 import UnicodeDammit

    try:
        with path.open("rb") as file:
            data = file.read(limits.TABLE_BYTES + 1)
    except OSError as error:
        raise KitError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > limits.TABLE_BYTES:
        raise KitError(f"{path} is larger than {limits.TABLE_BYTES // limits.MB} MB.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise KitError(
            f"{path} is a workbook or a zip. Save it as CSV, or use the export as it came."
        )
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    # A cell can hold a whole essay, as Moodle's "Online text" does.
    csv.field_size_limit(limits.TABLE_BYTES)
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            for _, cells in zip(range(limits.ROWS_ABOVE_HEADER), reader, strict=False):
                if is_header(header := [cell.strip() for cell in cells]):
                    return _table(path, header, [(reader.line_num, row) for row in reader])
        except csv.Error as error:
            raise KitError(f"{path}, line {reader.line_num}: {error}.") from error
    raise KitError(f"{path} has no header row like {expected}.")


def _table(path: Path, header: list[str], numbered: list[tuple[int, list[str]]]) -> Table:
    start = next(n for n, cell in enumerate(header) if cell)
    end = max(n for n, cell in enumerate(header) if cell) + 1
    table = Table(header[start:end], [], [])
    for line, row in numbered:
        cells = [cell.strip() for cell in row] + [""] * (end - len(row))
        if any(cells[end:]):
            raise KitError(
                f"{path}, line {line}: more cells than the header has. Is a comma unquoted?"
            )
        if any(cells[start:end]) and cells[start:end] != table.header:
            table.rows.append(cells[start:end])
            table.lines.append(line)
    return table


def read_number(text: str) -> float | None:
    """With a decimal point or comma. None if it is not a number, or could be two, like `1,000`."""
    plain = "".join(text.replace("−", "-").replace("–", "-").split())
    if re.fullmatch(r"[+-]?\d{1,3}(,\d{3})+\.\d+", plain):
        plain = plain.replace(",", "")
    elif re.fullmatch(r"[+-]?\d{1,3}(\.\d{3})+,\d+", plain):
        plain = plain.replace(".", "")
    elif re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        return None
    number = re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([Ee][+-]?\d\d?)?", plain)
    return float(plain.replace(",", ".")) if number else None


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running a cell as a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and cell != "-" and read_number(cell) is None else cell


def write_csv(rows: Iterable[Sequence[str]], *, quote_all: bool = False) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue().encode()
