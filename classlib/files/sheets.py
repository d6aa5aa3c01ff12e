"""Tables as spreadsheets save them (any common separator, a title above) and open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from bs4 import UnicodeDammit

from classlib.errors import CourseError
from classlib.files import write_whole

MAX_BYTES = 20 * 2**20
HEADER_WITHIN = 30  # lines
LONGEST_HEADER = 100_000  # characters
SEPARATORS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    """Every row has as many cells as the header."""

    header: tuple[str, ...]
    rows: tuple[Row, ...]

    def column(self, *titles: str) -> int | None:
        """The place of the first of `titles` that the header has, however it is spelt."""
        return next((self._places[t] for t in map(squeeze, titles) if t in self._places), None)

    def has(self, *titles: str) -> bool:
        return all(squeeze(title) in self._places for title in titles)

    def is_header(self, row: Row) -> bool:
        """Whether the row repeats the header, as when two sheets were pasted together."""
        return tuple(map(str.strip, row.cells)) == self.header

    @cached_property
    def _places(self) -> dict[str, int]:
        return {squeeze(title): place for place, title in reversed(list(enumerate(self.header)))}

    def cell(self, row: Row, *titles: str) -> str:
        place = self.column(*titles)
        return "" if place is None else row.cells[place].strip()


@lru_cache
def squeeze(text: str) -> str:
    """Letters and digits only, in lower case."""
    return re.sub(r"[\W_]+", "", text).casefold()


def read_sheet(path: Path, is_header: Callable[[Sheet], bool]) -> Sheet | None:
    """The table under the first line that `is_header` accepts, or None if there is none."""
    lines = io.StringIO(_text(path), newline="").readlines()
    for number, line in enumerate(lines[:HEADER_WITHIN], 1):
        for separator in SEPARATORS:
            titles = next(
                csv.reader([line[:LONGEST_HEADER]], delimiter=separator, skipinitialspace=True), []
            )
            header = tuple(title.strip() for title in titles)
            if is_header(Sheet(header, ())):
                rows = _rows(path, lines[number:], separator, number)
                return Sheet(header, tuple(_fitted(path, row, len(header)) for row in rows))
    return None


def read_number(text: str) -> float | None:
    """A number of points with either decimal sign, or None if it is none or is ambiguous.

    >>> [read_number(text) for text in ("12,50", "1,000.00", "1.000,00", "1,000", "N/A")]
    [12.5, 1000.0, 1000.0, None, None]
    """
    text = re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", text))
    if re.fullmatch(r"[0-9]([.,][0-9]+)?[Ee][+-]?[0-9]{1,2}", text):
        return float(text.replace(",", "."))
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        return None
    found = re.fullmatch(r"([0-9]+|[0-9]{1,3}(?:[.,][0-9]{3})+(?=[.,]))(?:[.,]([0-9]+))?", text)
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None


def as_text(value: str) -> str:
    """Text that a spreadsheet will not take for a formula.

    >>> as_text("=1+1"), as_text("Ada")
    ("'=1+1", 'Ada')
    """
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if is_formula else value


def _as_number(value: float | None) -> str:
    return "" if value is None else f"{value + 0:.10g}"


def write_rows(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    write_cells(
        path, ([as_text(c) if isinstance(c, str) else _as_number(c) for c in row] for row in rows)
    )


def write_cells(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Each cell just as it is, for a caller that has put users' text through `as_text`."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    write_whole(path, text.getvalue())


def _text(path: Path) -> str:
    if not path.is_file():
        raise CourseError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is over {MAX_BYTES // 2**20} MB, too large for a class list.")
    data = path.read_bytes()
    if data.startswith(_WORKBOOKS):
        raise CourseError(f"{path} is a workbook or a zip. Save the class list as CSV (UTF-8).")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None:
        raise CourseError(f"{path} is not text that can be read. Save it as CSV (UTF-8).")
    return text


def _rows(path: Path, lines: list[str], separator: str, above: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(line, tuple(cells))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise CourseError(
            f"{path}, line {line}: {error}. Open it in a spreadsheet and save it as CSV."
        ) from error


def _fitted(path: Path, row: Row, width: int) -> Row:
    if any(cell.strip() for cell in row.cells[width:]):
        raise CourseError(
            f"{path}, line {row.line}: there are more cells than the header has. "
            "Put a name that holds a comma in double quotes."
        )
    return Row(row.line, (row.cells + ("",) * width)[:width])
