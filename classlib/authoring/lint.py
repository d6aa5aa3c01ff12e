"""What deserves an author's look, and does not stop a build: loose links, and weak tests."""

import posixpath
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from classlib.authoring import stamps
from classlib.workspace.copying import START_PAGE

_LINK = re.compile(r"\]\(([^):#]+\.ipynb)[)#]")
_FOOLS, _HIDES, _NEEDLESS = _SURVIVORS = (
    "Still earns every point",
    "Passes the public check, and loses points later",
    "Declared harmless, but nothing is called",
)
_ADVICE = {
    _FOOLS: "Add a probe on whose input the change matters",
    _HIDES: "Add a public probe that shows it",
}
_CITATION = re.compile(r"""\bsee=(["'])(\d+): (.+?)\1""")


def lint(root: Path) -> Iterator[str]:
    lectures = _read(root, "lectures/*.ipynb")
    assignments = _read(root, "solutions/*/*.ipynb")
    yield from _links(root, _read(root, START_PAGE) | lectures | assignments)
    if lectures:
        yield from _citations(assignments, lectures)
    for name, lecture in lectures.items():
        for number, cell in enumerate(lecture["cells"], 1):
            if any(map(_lacks_alt_text, cell.get("outputs", []))):
                yield f'{name}: cell {number} has a figure, and no "alt" in its metadata.'


def survivor_comments(earning: list[str], hidden: list[str], harmless: list[str]) -> list[str]:
    """Lines for a test cell's key region, from where `survivors` reads them without a run."""
    groups = (earning, hidden, [name for name in harmless if name not in earning + hidden])
    return [
        f'# {finding}: "{name}"'
        for finding, names in zip(_SURVIVORS, groups, strict=True)
        for name in dict.fromkeys(names)
        if name not in harmless or finding == _NEEDLESS
    ]


def survivors(root: Path) -> Iterator[str]:
    """What the last build found each test to let through."""
    for name, notebook in _read(root, "solutions/*/*.ipynb").items():
        for cell, finding in product(notebook["cells"], _SURVIVORS):
            if found := re.findall(f"(?m)^# {finding}: (.+)", cell["source"]):
                question = cell["metadata"].get("nbgrader", {}).get("grade_id")
                advice = "Delete it from check.harmless."
                if finding in _ADVICE:
                    advice = f"{_ADVICE[finding]}, or if it is no slip, check.harmless({found[0]})."
                listed = "".join(f"\n  - {it}" for it in found)
                yield f"{name}, {question}. {finding}:{listed}\n  {advice}"


def _read(root: Path, pattern: str) -> dict[str, stamps.Notebook]:
    return {p.relative_to(root).as_posix(): stamps.read(p) for p in sorted(root.glob(pattern))}


def _text(notebook: stamps.Notebook, kind: str) -> str:
    return "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == kind)


def _links(root: Path, notebooks: dict[str, stamps.Notebook]) -> Iterator[str]:
    """As students will follow them, so from exercises/ and not from solutions/."""
    given = {name: re.sub("^solutions/", "exercises/", name) for name in notebooks}
    for name, notebook in notebooks.items():
        targets = {
            posixpath.normpath(posixpath.join(posixpath.dirname(given[name]), unquote(link)))
            for link in _LINK.findall(_text(notebook, "markdown"))
        }
        for target in sorted(targets - {*given.values()}):
            if not (root / target).exists():
                yield f"{name} links to {target}, which is not there."
        for unlisted in sorted({*given.values()} - targets - {name}) if name == START_PAGE else ():
            yield f"{name} has no link to {unlisted}."


def _citations(
    assignments: dict[str, stamps.Notebook], lectures: dict[str, stamps.Notebook]
) -> Iterator[str]:
    sections = {
        (Path(name).name.partition("_")[0].lstrip("0"), heading.strip())
        for name, lecture in lectures.items()
        for heading in re.findall(r"(?m)^#+ (.+)", _text(lecture, "markdown"))
    }
    for name, assignment in assignments.items():
        cited = {found[1:] for found in _CITATION.findall(_text(assignment, "code"))}
        for number, title in sorted(cited - sections):
            yield f"{name} sends students to “{title}” in lecture {number}, which is not there."


def _lacks_alt_text(output: dict) -> bool:
    has_alt = "alt" in output.get("metadata", {}).get("image/png", {})
    return "image/png" in output.get("data", {}) and not has_alt
